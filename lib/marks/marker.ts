// Turns journal records into marks, one record at a time. It reads no file and no clock.
import type { CallRecord, ChangeRecord, JournalRecord, ResultRecord } from '../journal/records.ts';
import { PathMap } from '../path-map.ts';
import { matchCheck } from './check-match.ts';
import { type CheckedLine, checkRuns, lastWriter } from './check-runs.ts';
import { isCode, isLog } from './code-files.ts';
import type { Edit, MarkRules, SecretMark, TurnMarks } from './marks.ts';
import { Recent } from './recent.ts';
import { secretsOfAccess, secretsOfCall, secretsOfTurn } from './secret-marks.ts';
import { realPathIn, Seen } from './seen.ts';
import { Verdicts } from './verdicts.ts';

export interface MarkerOptions extends MarkRules {
  project: string;
  /** Calls were timed by tori, so that a result without `ms` can be timed from the journal. */
  watched: boolean;
}

/** A call that may still get a result or a change. */
interface Activity {
  call: CallRecord;
  turn: TurnMarks;
  start: number;
  end?: number;
  line?: CheckedLine;
  /** Marked before its result came, and taken back if it turns out not to have run. */
  presumed: SecretMark[];
}

export function createMarker(options: MarkerOptions): Marker {
  return new Marker(options);
}

export class Marker {
  readonly verdicts = new Verdicts();
  /** The turns that have had a secret mark or a blind edit. Others are let go of once they are settled. */
  readonly marked = new Set<TurnMarks>();
  current: TurnMarks | undefined;
  private readonly seen = new Seen();
  private readonly running = new Recent<Activity>(2048);
  private readonly finished = new Recent<Activity>(256);
  private place = 0;

  constructor(private readonly options: MarkerOptions) {}

  /** Takes the next record, and gives the turn that it belongs to. A late result belongs to its call's turn. */
  add(record: JournalRecord): TurnMarks | undefined {
    this.place++;
    switch (record.type) {
      case 'turn':
        this.seen.add(record.mentions);
        return this.markSecrets(this.startTurn(), secretsOfTurn(record, this.options));
      case 'call':
        return this.addCall(record);
      case 'result':
        return this.addResult(record);
      case 'change':
        return this.addChange(record);
      case 'access':
        this.seen.add(record.read);
        return this.current && this.markSecrets(this.current, secretsOfAccess(record, this.options));
      case 'taint':
        return this.activity(record.id)?.turn ?? this.current;
      case 'cleared':
        this.seen.clear();
    }
    return this.current;
  }

  private startTurn(): TurnMarks {
    if (this.current) this.verdicts.close(this.current);
    const index = (this.current?.index ?? 0) + 1;
    return (this.current = {
      index,
      changed: new PathMap(),
      first: new PathMap(),
      secrets: [],
      blindEdits: [],
      runs: new Map(),
      edits: [],
    });
  }

  private activity(id: string): Activity | undefined {
    return this.running.get(id) ?? this.finished.get(id);
  }

  private addCall(call: CallRecord): TurnMarks {
    const turn = this.current ?? this.startTurn();
    if (call.decision === 'deny') return turn;
    const { project } = this.options;
    const { steps = [] } = call;
    const checks = steps.map((step) => matchCheck(step, project, this.options));
    const start = this.place;
    const line = checks.some(Boolean) ? { call: call.id, turn: turn.index, start, steps, checks } : undefined;
    const activity: Activity = { call, turn, start, line, presumed: [] };
    this.running.set(call.id, activity);
    // An ask ran only if a result comes.
    if (call.decision === 'ask') return turn;
    if (line) turn.runs.set(start, checkRuns(line, undefined, undefined));
    activity.presumed = secretsOfCall(call, undefined, project, this.options);
    return this.markSecrets(turn, activity.presumed);
  }

  private addResult(result: ResultRecord): TurnMarks | undefined {
    const activity = this.activity(result.id);
    if (!activity) return this.current;
    const { call, turn, start, line, presumed } = activity;
    if (result.status !== 'background') {
      activity.end ??= this.place;
      this.running.delete(call.id);
      this.finished.set(call.id, activity);
    }
    for (const mark of presumed.splice(0)) turn.secrets.splice(turn.secrets.lastIndexOf(mark), 1);

    if (result.status === 'rejected') turn.runs.delete(start);
    else {
      this.markSecrets(turn, secretsOfCall(call, result, this.options.project, this.options));
      for (const path of this.seen.addCall(call, result)) this.markBlind(turn, path, call.id);
      if (result.status === 'ok') this.addFileChanges(activity);
      if (line) this.addRuns(activity, line, result);
    }
    this.verdicts.revise(turn);
    return turn;
  }

  private addRuns({ call, turn, start }: Activity, line: CheckedLine, result: ResultRecord): void {
    // The time of an ask includes the person's.
    const timed = this.options.watched && call.decision === 'allow' ? result.at - call.at : undefined;
    const runs = checkRuns(line, result, result.status === 'background' ? undefined : (result.ms ?? timed));
    // A second report of the same call never takes back an exit that was seen.
    const known = turn.runs.get(start)?.filter((run) => run.result !== 'unseen') ?? [];
    const merged = runs.map((run) => known.find((each) => each.step === run.step) ?? run);
    turn.runs.set(start, merged);
    for (const run of merged) if (!known.includes(run)) this.verdicts.addRun(run);
  }

  private addFileChanges({ call, turn, start }: Activity): void {
    for (const { action, path, from, ignored } of call.files ?? []) {
      if (action === 'read' || action === 'list') continue;
      const edit = { start, end: this.place, step: Infinity };
      for (const file of from ? [from, path] : [path]) this.change(turn, realPathIn(call, file), ignored, edit);
    }
  }

  private addChange({ id, files, readsUnseen, late }: ChangeRecord): TurnMarks {
    const activity = id === undefined ? undefined : this.activity(id);
    // A late write happens now, whenever its call ran.
    const during = late ? undefined : activity;
    const turn = during?.turn ?? this.current ?? this.startTurn();
    const step = activity?.line ? lastWriter(activity.line) : Infinity;
    // What a line of checks alone wrote is their own output, and no edit.
    const edit = step < 0 ? undefined : { start: during?.start ?? this.place, end: during?.end ?? this.place, step };
    for (const { path, change, ignored } of files) {
      if (edit || !ignored) this.change(turn, path, ignored, late && isLog(path) ? undefined : edit);
      if (change !== 'modified' && !turn.first.has(path)) turn.first.set(path, change);
      // A scratch file leaves nothing behind.
      else if (change === 'deleted' && turn.first.get(path) === 'added') turn.changed.delete(path);
      if (change === 'added' || readsUnseen) this.seen.add([path]);
      else if (change === 'modified' && id === undefined && !ignored && this.seen.edit(path))
        this.markBlind(turn, path);
    }
    this.verdicts.revise(turn);
    return turn;
  }

  private change(turn: TurnMarks, file: string, ignored: boolean | undefined, edit: Edit | undefined): void {
    const code = edit !== undefined && isCode(file, this.options.project, ignored);
    turn.changed.set(file, code || turn.changed.get(file) === true);
    if (!code || turn.edits[0] === edit) return;
    // A check can follow an edit within one line, so the edit before that one matters too.
    turn.edits = [edit, ...turn.edits.filter((other) => other.start !== edit.start)]
      .sort((a, b) => b.end - a.end)
      .slice(0, 2);
  }

  private markSecrets(turn: TurnMarks, marks: SecretMark[]): TurnMarks {
    for (const mark of marks) turn.secrets.push(mark);
    if (marks.length > 0) this.marked.add(turn);
    return turn;
  }

  private markBlind(turn: TurnMarks, path: string, call?: string): void {
    turn.blindEdits.push({ path, call });
    this.marked.add(turn);
  }
}
