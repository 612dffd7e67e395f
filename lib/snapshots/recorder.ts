// One session's snapshots: when they are taken, and what is recorded of each call. See keeper.ts for where it runs.
import { ToriError } from '../errors.ts';
import type { JournalRecord } from '../journal/records.ts';
import { TreeWatcher } from '../observe/tree-watcher.ts';
import { Finder } from '../secrets/finder.ts';
import type { Target } from '../shell/facts.ts';
import type { Project } from '../trust/project.ts';
import { Camera } from './camera.ts';
import { eachChange, type Change } from './changes.ts';
import { uncovered } from './coverage.ts';
import { changedFiles, type FileChange } from './files-changed.ts';
import { gapsIn, leftOutOf, surveySnapshot } from './gaps.ts';
import { startHeart } from './heart.ts';
import { ignoreChecker } from './ignore.ts';
import { LogWriter, readLog } from './log.ts';
import { attribute, OpenCall } from './open-call.ts';
import { placeOf } from './place.ts';
import { prune, pruneOverdue } from './prune.ts';
import { toRaw } from './raw-path.ts';
import { refusal } from './rules.ts';
import type { ScanHooks } from './scanner.ts';
import { secretPlaces } from './secret-places.ts';
import { isTextFile } from './text-file.ts';
import { isStored, TreeReader, type Roots } from './tree.ts';

const DELETED = 'The snapshot store was deleted during the session, so nothing before that can be undone.';

interface Taken {
  id: string;
  roots: Roots;
  session: string;
}

export interface RecorderOptions extends Partial<ScanHooks> {
  /** Without a watch on the tree, each snapshot scans all of it. */
  watch?: boolean;
}

export class Recorder {
  /** The session that the next request belongs to. */
  session = '';
  /** The secret values that the session knows. */
  readonly secrets: Finder = new Finder();
  private readonly watcher: TreeWatcher | undefined;
  private readonly camera: Camera;
  private readonly calls = new Map<string, OpenCall>();
  private readonly noted = new Set<string>();
  private log: LogWriter | undefined;
  private last: Taken | undefined;
  private stopHeart: (() => void) | undefined;
  /** Under an agent without hooks, the turn so far stands for all its calls. */
  private turn: OpenCall | undefined;
  /** What `changedSince` last saw. */
  private listed: Roots | undefined;

  constructor(
    private readonly project: Project,
    private readonly record: (record: JournalRecord) => void,
    { watch = true, ...hooks }: RecorderOptions = {},
  ) {
    const why = refusal(project);
    if (why) throw new ToriError(`${why}.`);
    this.watcher = watch ? new TreeWatcher(toRaw(project.root), (text) => this.note(text)) : undefined;
    this.camera = new Camera(project, this.watcher, hooks);
  }

  get isInWholeTurn(): boolean {
    return this.turn !== undefined;
  }

  /** Prunes what is overdue and, with `scan`, does the slow first scan before anyone waits for it. */
  warmUp(scan: boolean): void {
    pruneOverdue(this.camera.rules.limits.storeBytes);
    if (scan) this.camera.look();
  }

  /** Leaves the rest to another recorder, which is given the id. This one's `close` must come last: it holds the log's lock. */
  handOver(): string | undefined {
    this.turn = undefined;
    this.stopHeart?.();
    return this.log?.id;
  }

  /** Goes on from a recorder that has had only whole turns. */
  takeOver(logId: string): void {
    const log = readLog(this.camera.store, logId);
    const last = log?.snapshots.at(-1);
    if (!log || !last) return this.note(DELETED);
    this.log = LogWriter.resume(log);
    this.last = { id: last.id, roots: last.roots, session: last.session };
    this.turn = log.open && new OpenCall('all', last.id);
    this.publishClaim();
  }

  /** In a `whole` turn, every change is the agent's. */
  turnStarted(whole: boolean): string {
    this.turnEnded();
    const { id } = this.take(undefined, true);
    this.turn = whole ? new OpenCall('all', id) : undefined;
    this.publishClaim();
    return id;
  }

  beforeCall(id: string, files: string[] | undefined): string {
    const before = this.catchUp().id;
    if (!this.turn && !this.calls.has(id)) this.calls.set(id, new OpenCall(files?.map(toRaw) ?? 'all', before, { id }));
    this.publishClaim();
    return before;
  }

  afterCall(id: string, ran: boolean): void {
    const call = this.calls.get(id);
    if (!call) return;
    try {
      if (ran) this.take(call);
    } finally {
      this.calls.delete(id);
      this.publishClaim();
    }
  }

  changedSince(most: number): string[] {
    const paths: string[] = [];
    for (const change of this.changes(this.last?.roots, (this.listed = this.camera.look())))
      for (const { path } of changedFiles([change])) if (paths.push(path) >= most) return paths;
    return paths;
  }

  writtenLate(authors: Map<string, string[]>): void {
    const before = this.last?.id ?? '';
    for (const [id, files] of authors)
      this.calls.set(`late ${id}`, new OpenCall(files.map(toRaw), before, { id, late: true }));
    try {
      this.publishClaim();
      for (const id of authors.keys()) this.afterCall(`late ${id}`, true);
    } finally {
      for (const id of authors.keys()) this.afterCall(`late ${id}`, false);
    }
  }

  lulled(byPerson: boolean): void {
    if (!this.turn) return;
    const [newer] = this.changes(this.listed, this.camera.look());
    if (!byPerson || newer) return void this.catchUp();
    this.turn = undefined;
    try {
      this.publishClaim();
      this.take();
    } finally {
      this.turn = new OpenCall('all', this.last?.id ?? '');
      this.publishClaim();
    }
  }

  turnEnded(): void {
    for (const id of [...this.calls.keys()].reverse()) this.afterCall(id, true);
    if (this.turn) this.take(this.turn);
    this.turn = undefined;
    this.publishClaim();
  }

  uncovered(targets: Target[]): string | undefined {
    // A database may be written through a memory map, which raises no event, so the disk itself is asked.
    for (const { path, part } of targets) {
      const holdsData = part === 'all' || part === 'files' || part === 'ignored';
      if (holdsData && !isTextFile(path)) this.camera.suspect(toRaw(placeOf(path)));
    }
    const { roots } = this.catchUp();
    return uncovered(this.project, targets, surveySnapshot(this.camera.store, roots));
  }

  close(): void {
    if (this.calls.size > 0 || this.turn) this.turnEnded();
    this.stopHeart?.();
    this.log?.close();
    this.watcher?.close();
  }

  /** Without hooks, the agent's own writes fall between its commands, so each snapshot records the turn so far. */
  private catchUp(): Taken {
    const taken = this.take(this.turn);
    this.turn &&= new OpenCall('all', taken.id);
    return taken;
  }

  /** Takes a snapshot if anything changed, lays the changes on the open calls, and records all those of `ending`. */
  private take(ending?: OpenCall, turn?: true): Taken {
    const { camera, session } = this;
    if (this.log?.isDeleted()) {
      this.log.close();
      this.log = this.last = undefined;
      this.note(DELETED);
    }
    const previous = this.last;
    camera.look((roots) => {
      if (previous && !turn && session === previous.session && isSameTree(roots, previous.roots)) return;
      this.log ??= LogWriter.create(camera.store, this.project);
      this.last = { id: this.log.snapshot(roots, session, turn), roots, session };
    });
    const taken = this.last as Taken;
    if (previous && taken !== previous)
      this.log?.secrets(secretPlaces(camera.store, previous.roots, taken.roots, this.secrets));
    const changes = this.changes(previous?.roots, taken.roots);
    const own = attribute(changes, [...this.calls.values(), ...(this.turn ? [this.turn] : [])], ending);
    if (ending) for (const files of ending.finish(own)) this.recordChange(ending, taken.id, files);
    // With no call ending it gives nothing, but it works only as it is read.
    else Array.from(own);
    if (taken !== previous) this.lookAfterStore(previous?.roots ?? {}, taken.roots);
    return taken;
  }

  private changes(from: Roots | undefined, to: Roots): Iterable<Change> {
    const { store } = this.camera;
    if (!from || from === to || !isStored(store, from)) return [];
    return eachChange(new TreeReader(store), from, to, { staged: false });
  }

  private recordChange({ author, before }: OpenCall, after: string, files: FileChange[]): void {
    const isIgnored = ignoreChecker(this.project);
    for (const file of files) if (isIgnored(file.path)) file.ignored = true;
    this.record({ type: 'change', at: Date.now(), ...author, before, after, files });
  }

  private lookAfterStore(before: Roots, now: Roots): void {
    const { store, rules } = this.camera;
    const leftOut = gapsIn(now) > gapsIn(before) && leftOutOf(store, now, this.project.root);
    if (leftOut) this.note(leftOut);
    if (store.usage() > rules.limits.storeBytes && prune(store, rules.limits.storeBytes) > 0) {
      this.note('The snapshot store reached its size limit, so its oldest snapshots were pruned.');
    }
  }

  /** Tells the log what the session now answers for, so that an undo knows it even after a kill. */
  private publishClaim(): void {
    const claims = [...this.calls.values()].map(({ claim }) => claim);
    const claim = this.turn || claims.includes('all') ? 'all' : claims.length > 0 ? claims.flat() : undefined;
    this.log?.claim(claim);
    this.stopHeart?.();
    this.stopHeart = claim && startHeart(() => this.log?.beat(), this.watcher);
  }

  private note(text: string): void {
    if (!this.noted.has(text)) this.record({ type: 'note', at: Date.now(), text });
    this.noted.add(text);
  }
}

function isSameTree(a: Roots, b: Roots): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
