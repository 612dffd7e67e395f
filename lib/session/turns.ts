// A turn's start and end, and what is said at each.
import { messageOf } from '../errors.ts';
import { mentionedFiles } from '../journal/facts.ts';
import { isTrusted } from '../trust/store.ts';
import type { EventOf } from './events.ts';
import { recordLateWrites } from './late-writes.ts';
import type { Parts } from './parts.ts';

const LONGEST_PROMPT = 4000;

export class SessionTurns {
  private knownTrusted: boolean;

  constructor(
    private readonly parts: Parts,
    private readonly startedTrusted: boolean,
    private readonly refusedUntrusted: Set<string>,
    private readonly faults: Set<string>,
  ) {
    this.knownTrusted = startedTrusted;
  }

  async start({ text, mentions }: EventOf<'prompt'>): Promise<void> {
    const { log, keeper, secrets, source } = this.parts;
    for (const file of mentions) secrets.learn(file);
    await recordLateWrites(this.parts, false);
    const wholeTurn = this.parts.witness !== undefined;
    const snapshot = await keeper.turnStarted({ wholeTurn }).catch((error) => {
      // A call that needs a snapshot says so itself. The writes of an agent without hooks are no calls.
      if (wholeTurn) this.faults.add(`${messageOf(error)} The agent's own writes cannot be undone.`);
      return undefined;
    });
    const prompt = secrets.redact(text).slice(0, LONGEST_PROMPT);
    log.record({ type: 'turn', prompt, mentions: mentionedFiles(mentions, source), snapshot });
  }

  /** Gives the turn's badges. */
  async end({ interrupted }: EventOf<'turn-end'>): Promise<string | undefined> {
    const { log, keeper } = this.parts;
    if (!log.started) return undefined;
    await recordLateWrites(this.parts, false);
    this.parts.leftovers.callEnded();
    await Promise.all([keeper.turnEnded(), this.parts.observers.turnEnded()]);
    log.record({ type: 'turn-end', interrupted: interrupted || undefined });
    const notices = [log.marks.badges(), this.trustNotice()].filter(Boolean);
    return notices.length > 0 ? `tori: ${notices.join(' · ')}` : undefined;
  }

  /** An agent reads a folder's settings only as it starts. */
  private trustNotice(): string | undefined {
    const [was, now] = [this.knownTrusted, isTrusted(this.parts.project)];
    this.knownTrusted = now;
    if (now === was || now === this.startedTrusted) return undefined;
    return now
      ? "This folder is now trusted. Restart the agent to load the folder's own settings."
      : "This folder is no longer trusted. Restart the agent to drop the folder's own settings.";
  }

  /** What the model is told along with a prompt. */
  replayNotice(): string | undefined {
    const refused = this.refusedUntrusted;
    if (refused.size === 0 || !isTrusted(this.parts.project)) return undefined;
    const commands = [...refused].map((command) => `\`${command}\``).join(', ');
    refused.clear();
    return `tori: The person has trusted this folder. Run again what was refused for that reason, if it is still needed: ${commands}`;
  }
}
