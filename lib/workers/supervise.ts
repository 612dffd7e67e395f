// A worker from start to end: its worktree, the setup command, then `tori wrap`, with everything printed kept.
import path from 'node:path';
import { recognise } from '../agents/index.ts';
import { messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { NoCommand, runnableCommand } from '../project/commands.ts';
import { openSecrets, type Secrets } from '../secrets/values.ts';
import { requireProgram } from '../terminal/program.ts';
import { findProject } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import { auditWorker } from './audit.ts';
import { type Child, startTori } from './child.ts';
import { claimJson, makeFolder, putJson, syncFolder } from '../stored/files.ts';
import { takeMessages } from './messages.ts';
import { OutputLog } from './output.ts';
import { ownerOf } from '../processes/owner.ts';
import { type Ending, pruneWorkers, recordFile, seenFile, workerPath, type WorkerRecord } from './record.ts';
import { recordShown } from './shown.ts';
import { watchForStall } from './stall.ts';
import type { Worktree } from './worktree.ts';

/** An agent that has neither begun a turn nor exited by then is taken to have started. */
const QUIET_START_MS = 15_000;

export interface Order extends Pick<WorkerRecord, 'id' | 'cwd' | 'auto' | 'waitSeconds' | 'parent' | 'taint'> {
  command: string[];
  box: boolean;
  worktree?: boolean | string;
  /** Whether a trusted project's setup command and checkout hooks may run. */
  ownCode: boolean;
  by: string;
  stallSeconds?: number;
}

export type News = { notice: string } | { started: true } | { problem: string; code: number };

export async function supervise(order: Order, tell: (news: News) => Promise<void>): Promise<void> {
  try {
    await new Supervisor(order, tell).run();
  } catch (error) {
    await tell({ problem: messageOf(error), code: error instanceof ToriError ? error.exitCode : 1 });
  }
}

class Supervisor {
  private readonly record: WorkerRecord;
  private readonly output: OutputLog;
  private readonly command: string[];
  private readonly secrets: Secrets[] = [];
  /** Set while an agent without hooks runs: the secret files of which it has printed a value. */
  private shown: Set<string> | undefined;
  private worktree: Worktree | undefined;
  private child: Child | undefined;
  private stopped: Ending | undefined;

  constructor(
    private readonly order: Order,
    private readonly tell: (news: News) => Promise<void>,
  ) {
    const { id, cwd, auto, box: boxed, waitSeconds, parent, taint } = order;
    const [program = '', ...args] = order.command;
    requireProgram({ command: order.command, env: process.env, cwd });
    const known = recognise(order.command);
    if (known?.adapter.isErrand(known.args))
      throw new ToriError('That starts no conversation. Run it with tori wrap.', 2);
    // A fresh worktree may lack a program that is named by a relative path.
    this.command = [program.includes('/') ? path.resolve(cwd, program) : program, ...args];
    const secrets = this.learnSecrets(cwd);
    this.output = new OutputLog(id, (text) => this.screen(text));
    const agent = known?.adapter.name ?? path.basename(program);
    const command = secrets.redactWords(order.command).join(' ').slice(0, 2000);
    const rights = { auto, boxed, waitSeconds, parent, taint };
    this.record = { id, agent, command, cwd, ...rights, started: Date.now(), supervisor: ownerOf(process.pid) };
  }

  async run(): Promise<void> {
    const { id, stallSeconds, by } = this.order;
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => this.stop('stopped'));
    makeFolder(workerPath(id));
    // The autopilot orders the same id again when it cannot know whether its first order got through.
    if (!claimJson(recordFile(id), this.record)) return this.tell({ started: true });
    if (stallSeconds) watchForStall(this.record, this.output, stallSeconds, () => this.stop('stalled'));
    try {
      await auditWorker(this.record, 'spawn', `Started by ${by}.`);
      await this.prepare();
      // Setup may have written secrets that only the worktree has.
      if (this.worktree) this.learnSecrets(this.worktree.cwd);
      if (!isTrusted(findProject(this.record.cwd)))
        await this.tell({
          notice: 'This project is not trusted, so the worker cannot run its code. To lift that: tori trust',
        });
      this.end(await this.runAgent());
    } catch (error) {
      await this.worktree?.discard();
      this.save({ end: { state: this.stopped ?? 'unstarted', at: Date.now(), problem: messageOf(error) } });
      // Whoever ordered it is told here and now, so the inbox need not say it again.
      if (process.connected && !stallSeconds) putJson(seenFile(id), {});
      throw error;
    }
    await this.tell({ started: true });
    pruneWorkers();
  }

  private async prepare(): Promise<void> {
    const { id, cwd, worktree, ownCode } = this.order;
    if (!worktree) return;
    const { addWorktree } = await import('./worktree.ts');
    this.worktree = await addWorktree(cwd, worktree === true ? id : worktree, ownCode && isTrusted(findProject(cwd)));
    this.save({ cwd: this.worktree.cwd, branch: this.worktree.branch });
    try {
      await runnableCommand('setup', this.worktree.cwd);
      if (!ownCode) throw new ToriError('It passes no gate, and the session that asked may not run programs unasked.');
    } catch (error) {
      return error instanceof NoCommand ? undefined : this.notice(`The setup command was not run. ${messageOf(error)}`);
    }
    await this.notice(`Running the setup command in ${tildify(this.worktree.cwd)}…`);
    // The variable keeps it from doing what only a person may.
    const code = await this.start(['setup'], { TORI_SESSION: 'setup' }).exited;
    if (code !== 0) throw new ToriError(`The setup command failed with exit ${code}:\n${this.output.tail.trimEnd()}`);
  }

  private async runAgent(): Promise<number> {
    const { id, auto, box } = this.order;
    const flags = ['--unattended', '--worker', id, ...(auto ? ['--auto'] : []), ...(box ? ['--box'] : [])];
    this.output.tail = '';
    this.shown = recognise(this.command) ? undefined : new Set();
    const child = this.start(['wrap', ...flags, '--', ...this.command], {});
    let launched = false;
    child.onReport((report) => {
      if ('session' in report) this.save(report);
      else launched = true;
      if (launched) setTimeout(() => this.tell({ started: true }), this.record.session ? 0 : QUIET_START_MS).unref();
    });
    const code = await child.exited;
    if (this.record.session) recordShown(this.record.session, [...(this.shown ?? [])]);
    if (launched && this.record.session) return code;
    const said = this.output.tail.trimEnd().replace(/^tori: /gm, '');
    throw new ToriError(
      `${this.record.agent} ended with exit ${code} before it began to work.\n${said}`.trim(),
      code || 1,
    );
  }

  private start(args: string[], env: Record<string, string>): Child {
    if (this.stopped) throw new ToriError('It was stopped before the agent started.');
    return (this.child = startTori(args, this.record.cwd, env, this.output));
  }

  private end(code: number): void {
    const unread = takeMessages(this.record.id).length > 0;
    const problem = unread ? 'It ended before it read the last message that it was sent.' : undefined;
    this.save({ end: { state: this.stopped ?? (code === 0 ? 'finished' : 'failed'), at: Date.now(), code, problem } });
  }

  private screen(text: string): string {
    const redacted = this.secrets.reduce((rest, { redact }) => redact(rest), text);
    for (const { shownIn, redactName } of this.shown && redacted !== text ? this.secrets.slice(-1) : [])
      for (const file of shownIn(text)) this.shown?.add(redactName(file));
    return redacted;
  }

  private learnSecrets(folder: string): Secrets {
    const secrets = openSecrets(findProject(folder));
    this.secrets.push(secrets);
    return secrets;
  }

  private stop(why: Ending): void {
    this.stopped ??= why;
    this.child?.stop();
  }

  private notice(text: string): Promise<void> {
    this.output.write(`tori: ${text}\n`);
    return this.tell({ notice: text });
  }

  private save(change: Partial<WorkerRecord>): void {
    putJson(recordFile(this.record.id), Object.assign(this.record, change));
    syncFolder(workerPath(this.record.id));
  }
}
