// What tori sees of every agent's calls beneath its hooks: a check's own exit, and secret files being opened.
import type { Environment } from '../agents/adapter.ts';
import { messageOf } from '../errors.ts';
import type { ResultRecord } from '../journal/records.ts';
import type { Secrets } from '../secrets/values.ts';
import type { Call } from '../session/events.ts';
import type { Facts, Step } from '../shell/facts.ts';
import { CheckExits, type Exits } from './check-exits.ts';
import { SecretOpens } from './secret-opens.ts';
import { shellFolder, writeStartupFiles } from './startup-files.ts';

export interface ObserverOptions {
  runFolder: string;
  env: Environment;
  secrets: Secrets;
  isCheck(step: Step): boolean;
  /** Whether a box keeps the agent from this file, so that an open is someone else's. */
  isHidden?(file: string): boolean;
  /** A check ended after its call had. */
  onLateExits(id: string, exits: Exits): void;
  note(text: string): void;
}

export interface Observers {
  /** Changes to the agent's environment. Undefined removes a variable. */
  env: Environment;
  /** Just before the call runs. It never rejects. */
  callStarted(call: Call, facts: Facts): Promise<void>;
  callEnded(id: string): Promise<Pick<ResultRecord, 'exits' | 'opened'>>;
  /** Forgets the calls that never got a result. */
  turnEnded(): Promise<void>;
  /** The secret files that were opened while no call ran, since the last time. */
  takeOpened(): string[];
  close(): void;
}

export function openObservers(options: ObserverOptions): Observers {
  const { runFolder, env, secrets, isCheck, isHidden, onLateExits, note } = options;
  const inReach = (file: string): boolean => !isHidden?.(file);
  const folder = shellFolder(runFolder);
  const exits = new CheckExits(folder, onLateExits, (error) =>
    note(`A check's own exit cannot be seen: ${messageOf(error)}`),
  );
  const opens = new SecretOpens(secrets.vault, note);
  return {
    env: writeStartupFiles(folder, env),
    async callStarted({ id, tool, command = '' }, { steps }) {
      exits.callStarted(id, command, tool === 'shell' ? steps : [], isCheck);
      await secrets.vault.searchedOrLate();
      opens.callStarted(id);
    },
    async callEnded(id) {
      const opened = opens.callEnded(id).filter(inReach);
      return { opened: opened.length > 0 ? opened : undefined, exits: await exits.callEnded(id) };
    },
    async turnEnded() {
      await Promise.all(opens.running.map((id) => (opens.callEnded(id), exits.callEnded(id))));
    },
    takeOpened: () => opens.take().filter(inReach),
    close() {
      exits.close();
      opens.close();
    },
  };
}
