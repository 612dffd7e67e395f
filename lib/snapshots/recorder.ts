// One session's snapshots: when they are taken, and which call each change is laid on. It runs on a worker thread.
import { ToriError } from '../errors.ts';
import { TreeWatcher } from '../observe/tree-watcher.ts';
import { Finder } from '../secrets/finder.ts';
import type { JournalRecord } from '../session/records.ts';
import type { Target } from '../shell/facts.ts';
import type { Project } from '../trust/project.ts';
import { Camera } from './camera.ts';
import { changesBetween, claimedBy, keyOf, type Change } from './changes.ts';
import { uncovered, type Survey } from './coverage.ts';
import { changedFiles } from './files-changed.ts';
import { gapsIn, leftOutOf } from './gaps.ts';
import { ignoreChecker } from './ignore.ts';
import { beatInterval, LogWriter, type Claim } from './log.ts';
import { placeOf } from './place.ts';
import { prune, pruneOverdue } from './prune.ts';
import { toRaw } from './raw-path.ts';
import { refusal } from './rules.ts';
import type { ScanHooks } from './scanner.ts';
import { secretPlaces } from './secret-places.ts';
import { isTextFile } from './text-file.ts';
import { isStored, TreeReader, walk, type Roots } from './tree.ts';

interface Taken {
  id: string;
  roots: Roots;
  session: string;
}

interface OpenCall {
  claim: Claim;
  before: string;
  changes: Map<string, Change>;
  late?: true;
}

export class Recorder {
  /** The session that the next request belongs to. */
  session = '';
  /** The secret values that the session knows. */
  readonly secrets: Finder = new Finder();
  private readonly watcher: TreeWatcher;
  private readonly camera: Camera;
  private readonly calls = new Map<string, OpenCall>();
  private readonly noted = new Set<string>();
  private log: LogWriter | undefined;
  private last: Taken | undefined;
  /** The turn as a call of its own, which gets the changes that no other claims. They count only if it is `whole`. */
  private turn: (OpenCall & { whole: boolean }) | undefined;
  private claimed = '';
  private heart: NodeJS.Timeout | undefined;

  constructor(
    private readonly project: Project,
    private readonly record: (record: JournalRecord) => void,
    hooks?: Partial<ScanHooks>,
    /** For the first log, when someone needs to know the first snapshot's id before it exists. */
    private logId?: string,
  ) {
    const why = refusal(project);
    if (why) throw new ToriError(`${why}.`);
    this.watcher = new TreeWatcher(toRaw(project.root), (text) => this.note(text));
    this.camera = new Camera(project, this.watcher, hooks);
  }

  /** Prunes what is overdue and, with `scan`, does the slow first scan before anyone waits for it. */
  warmUp(scan: boolean): void {
    pruneOverdue(this.camera.rules.limits.storeBytes);
    if (scan) this.camera.look();
  }

  turnStarted(whole: boolean): string {
    if (this.calls.size > 0 || this.turn?.whole) this.turnEnded(false);
    this.turn = undefined;
    this.turn = { claim: 'all', before: this.take(undefined, true).id, changes: new Map(), whole };
    this.publishClaim();
    return this.turn.before;
  }

  beforeCall(id: string, files: string[] | undefined): string {
    const { turn } = this;
    // Without hooks, the agent's own writes fall between its commands, so the turn so far is recorded instead.
    if (turn?.whole) {
      this.turn = { ...turn, before: this.recordChange(turn), changes: new Map() };
      return this.turn.before;
    }
    const before = this.take().id;
    if (!this.calls.has(id)) this.calls.set(id, { claim: files?.map(toRaw) ?? 'all', before, changes: new Map() });
    this.publishClaim();
    return before;
  }

  afterCall(id: string, ran: boolean): void {
    const call = this.calls.get(id);
    if (!call) return;
    try {
      if (ran) this.recordChange(call, id);
    } finally {
      this.calls.delete(id);
      this.publishClaim();
    }
  }

  changedSince(): string[] {
    const { camera, last } = this;
    if (!last || !isStored(camera.store, last.roots)) return [];
    const changes = changesBetween(new TreeReader(camera.store), last.roots, camera.look(), { staged: false });
    return changedFiles(changes).map(({ path }) => path);
  }

  writtenLate(authors: Map<string, string[]>): void {
    const before = this.last?.id ?? '';
    for (const [id, files] of authors)
      this.calls.set(`late ${id}`, { claim: files.map(toRaw), before, changes: new Map(), late: true });
    try {
      this.publishClaim();
      for (const id of authors.keys()) this.recordChange(this.calls.get(`late ${id}`) as OpenCall, id);
    } finally {
      for (const id of authors.keys()) this.calls.delete(`late ${id}`);
      this.publishClaim();
    }
  }

  turnEnded(wholeTurn: boolean): void {
    for (const id of [...this.calls.keys()].reverse()) this.afterCall(id, true);
    const { turn } = this;
    if (turn && (wholeTurn || turn.whole)) {
      this.log?.claim('all', true);
      this.claimed = JSON.stringify('all');
      this.recordChange(turn);
    }
    this.turn = undefined;
    this.publishClaim();
  }

  uncovered(targets: Target[]): string | undefined {
    // A database may be written through a memory map, which raises no event, so the disk itself is asked.
    for (const { path, part } of targets) {
      const holdsData = part === 'all' || part === 'files' || part === 'ignored';
      if (holdsData && !isTextFile(path)) this.camera.suspect(toRaw(placeOf(path)));
    }
    const { roots } = this.take();
    return uncovered(this.project, targets, (file) => this.survey(file, roots));
  }

  close(): void {
    if (this.calls.size > 0 || this.turn?.whole) this.turnEnded(false);
    clearTimeout(this.heart);
    this.log?.close();
    this.watcher.close();
  }

  /** Takes a snapshot if anything changed, and lays the changes on the open calls, `ending` by preference. */
  private take(ending?: OpenCall, turn?: true): Taken {
    const { camera, session } = this;
    if (this.log?.isDeleted()) {
      this.log.close();
      [this.log, this.last, this.claimed] = [undefined, undefined, ''];
      this.note('The snapshot store was deleted during the session, so nothing before that can be undone.');
    }
    const previous = this.last;
    camera.look((roots) => {
      if (roots === previous?.roots && session === previous.session && !turn) return;
      this.log ??= new LogWriter(camera.store, this.project, { id: this.logId });
      this.logId = undefined;
      this.last = { id: this.log.snapshot(roots, session, turn), roots, session };
    });
    const taken = this.last as Taken;
    if (taken === previous) return taken;
    if (previous) this.log?.secrets(secretPlaces(camera.store, previous.roots, taken.roots, this.secrets));
    if (previous) this.attribute(previous.roots, taken.roots, ending);
    const leftOut =
      gapsIn(taken.roots) > gapsIn(previous?.roots ?? {}) && leftOutOf(camera.store, taken.roots, this.project.root);
    if (leftOut) this.note(leftOut);
    const { storeBytes } = camera.rules.limits;
    if (camera.store.usage() > storeBytes && prune(camera.store, storeBytes) > 0) {
      this.note('The snapshot store reached its size limit, so its oldest snapshots were pruned.');
    }
    return taken;
  }

  private attribute(from: Roots, to: Roots, ending: OpenCall | undefined): void {
    // A file tool that names the path is better evidence than a command that merely ran at the time.
    const rank = (call: OpenCall): number => (call.claim !== 'all' ? 0 : call === ending ? 1 : 2);
    const calls = [...this.calls.values()].reverse().sort((a, b) => rank(a) - rank(b));
    if (this.turn) calls.push(this.turn);
    if (calls.length === 0 || !isStored(this.camera.store, from)) return;
    const claims = calls.map(({ claim }) => claimedBy(claim));
    for (const change of changesBetween(new TreeReader(this.camera.store), from, to, { staged: false })) {
      const changes = calls[claims.findIndex((covers) => covers(change))]?.changes;
      changes?.set(keyOf(change), { ...change, before: (changes.get(keyOf(change)) ?? change).before });
    }
  }

  /** Returns the id of the snapshot that closes the call. */
  private recordChange(call: OpenCall, id?: string): string {
    const after = this.take(call).id;
    const changes = [...call.changes.values()];
    const isIgnored = ignoreChecker(this.project);
    const files = changedFiles(changes).map(({ path, change }) => ({
      path,
      change,
      ...(isIgnored(path) && { ignored: true }),
    }));
    if (files.length > 0 || changes.some(({ kind }) => /ref|stash|repository/.test(kind))) {
      this.record({
        type: 'change',
        at: Date.now(),
        ...(id && { id }),
        ...(call.late && { late: true }),
        before: call.before,
        after,
        files,
      });
    }
    return after;
  }

  /** Tells the log what the session now answers for, so that an undo knows it even after a kill. */
  private publishClaim(): void {
    const claims = [...this.calls.values()].map(({ claim }) => claim);
    const claim = this.turn?.whole || claims.includes('all') ? 'all' : claims.length > 0 ? claims.flat() : undefined;
    const text = JSON.stringify(claim) ?? '';
    if (text !== this.claimed) this.log?.claim(claim);
    this.claimed = text;
    clearTimeout(this.heart);
    const start = Date.now();
    const beat = (): void => {
      this.heart = setTimeout(() => (this.log?.beat(), beat()), beatInterval(Date.now() - start)).unref();
    };
    if (claim) beat();
  }

  private *survey(file: string, roots: Roots): ReturnType<Survey> {
    const top = new TreeReader(this.camera.store).at(roots, file);
    if (!top) return;
    const below = walk(this.camera.store, top, file, ({ gaps, repositories }) => gaps + repositories > 0);
    for (const entries of [[[file, top] as const], below]) {
      for (const [path, entry] of entries) {
        if (entry.kind === 'gap') yield [path, entry.why];
        else if (entry.kind === 'folder' && path.endsWith('/.git')) yield [path, 'repository'];
      }
    }
  }

  private note(text: string): void {
    if (!this.noted.has(text)) this.record({ type: 'note', at: Date.now(), text });
    this.noted.add(text);
  }
}
