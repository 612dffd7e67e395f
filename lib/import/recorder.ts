// Writes what a transcript tells into a journal, with the same facts and redaction as a live session.
import type { Happening } from '../agents/transcript.ts';
import { surroundingsOf } from '../gate/surroundings.ts';
import { taintSource } from '../gate/taint.ts';
import { type CallFacts, callFacts, type FactSource, mentionedFiles, resultFacts } from '../journal/facts.ts';
import type { JournalRecord } from '../journal/records.ts';
import type { Journal } from '../journal/write.ts';
import { redactRecord } from '../secrets/redact-record.ts';
import { openSecrets, type Secrets } from '../secrets/values.ts';
import type { Call, Outcome } from '../session/events.ts';
import { loadPolicy } from '../settings/policy.ts';
import { analyseCall } from '../shell/analyse.ts';
import { classOf } from '../shell/class.ts';
import type { Facts, FileView, Surroundings } from '../shell/facts.ts';
import { isIgnored } from '../snapshots/ignore.ts';
import { shorten } from '../text.ts';
import type { Project } from '../trust/project.ts';
import type { Moment } from './timeline.ts';

interface Started {
  call: Call;
  facts: Facts;
  before: CallFacts;
}

const LONGEST_TEXT = 2000;
const vaults = new Map<string, Secrets>();

export class Recorder {
  private readonly background = new Map<string, Started>();
  /** A turn is held back until the files attached to its prompt are known. */
  private turn: { at: number; text: string; mentions: string[] } | undefined;
  private readonly source: FactSource;
  private readonly around: (cwd: string) => Surroundings;
  private readonly trustedSources: string[];

  static async open(journal: Journal, project: Project, files: FileView): Promise<Recorder> {
    const secrets = vaults.get(project.root) ?? openSecrets(project);
    vaults.set(project.root, secrets);
    // The vault's search does not keep the process alive by itself.
    const alive = setInterval(() => {}, 1000);
    await secrets.vault.ready.finally(() => clearInterval(alive));
    return new Recorder(journal, secrets, project, files);
  }

  private constructor(
    private readonly journal: Journal,
    private readonly secrets: Secrets,
    project: Project,
    files: FileView,
  ) {
    const { redactWords, holdsToken } = secrets;
    this.source = {
      project: project.root,
      files,
      redactWords,
      holdsToken,
      isIgnored: (file) => isIgnored(project, file),
    };
    const today = surroundingsOf(project, secrets);
    // Nothing is being decided, so nothing waits for trust.
    this.around = (cwd) => ({ ...today(cwd), files, isTrusted: () => true });
    this.trustedSources = loadPolicy(project.root).trustedSources;
  }

  add(moment: Moment): void {
    const { at } = moment;
    if (moment.type === 'skipped') return;
    if (moment.type === 'attached') return void this.turn?.mentions.push(moment.file);
    this.flush();
    if (moment.type === 'prompt') this.turn = { at, text: moment.text, mentions: [...moment.mentions] };
    else if (moment.type === 'turn-end') this.append({ type: 'turn-end', at, interrupted: moment.interrupted });
    else if (moment.type === 'call') this.addCall(moment, at);
    else {
      const started = this.background.get(moment.id);
      if (started) this.addResult(started, moment.outcome, at);
    }
  }

  flush(): void {
    if (!this.turn) return;
    const { at, text, mentions } = this.turn;
    this.turn = undefined;
    this.append({
      type: 'turn',
      at,
      prompt: this.stored(text),
      mentions: mentionedFiles(mentions, this.source),
    });
  }

  private addCall({ call, outcome, replaced }: Extract<Happening, { type: 'call' }>, at: number): void {
    const facts = analyseCall(call, this.around(call.cwd));
    const before = callFacts(call, facts, this.source);
    // Whether a file is there today says nothing of whether this call made it.
    for (const use of before.files ?? []) {
      if (use.action === 'write' || use.action === 'edit') use.existed = replaced ?? use.action === 'edit';
    }
    const { id, tool, name, subagent } = call;
    const refused = outcome?.status === 'rejected';
    this.append({
      type: 'call',
      at,
      id,
      tool,
      name,
      summary: this.stored(facts.summary),
      class: classOf(facts.steps),
      decision: refused ? 'deny' : 'allow',
      reason: refused ? 'The person, a rule or a hook refused it.' : 'It ran without tori.',
      subagent,
      ...before,
    });
    if (outcome && !refused) this.addResult({ call, facts, before }, outcome, at);
  }

  private addResult(started: Started, outcome: Outcome, at: number): void {
    const { call, facts, before } = started;
    const { id } = call;
    if (outcome.status === 'background') this.background.set(id, started);
    else this.background.delete(id);
    const shown = outcome.output ? this.secrets.shownIn(outcome.output) : [];
    this.append({
      type: 'result',
      at,
      id,
      status: outcome.status,
      exit: outcome.exit,
      ...resultFacts(call, facts, before, outcome, this.source),
      shown: shown.length > 0 ? shown : undefined,
    });
    const source = taintSource(facts, outcome, this.trustedSources);
    if (source) this.append({ type: 'taint', at, id, source: this.stored(source) });
  }

  private append(record: JournalRecord): void {
    this.journal.append(redactRecord(record, this.secrets));
  }

  private stored(text: string): string {
    return shorten(this.secrets.redact(text), LONGEST_TEXT);
  }
}
