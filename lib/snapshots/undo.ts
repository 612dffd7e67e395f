// Takes back what a session changed: first a plan to show, then the change itself.
import path from 'node:path';
import { ToriError } from '../errors.ts';
import { isWithin, realPath, tildify } from '../paths.ts';
import { requireRight } from '../protocol/local.ts';
import { Camera } from './camera.ts';
import { matches, valuesIn } from './chains.ts';
import { isRepository, keyOf, type Item } from './changes.ts';
import { isLive, LogWriter, readLogs, type Snapshot } from './log.ts';
import { placeOf } from './place.ts';
import { toRaw, toText } from './raw-path.ts';
import { cleared } from './restore-files.ts';
import { History } from './steps.ts';
import { MissingObject } from './store.ts';
import { isStored, TreeReader } from './tree.ts';
import { applyActions, type Failure } from './undo-apply.ts';
import { planActions, type Action, type Skipped } from './undo-plan.ts';
import { latestChange, latestDifference, locate, type Wanted } from './undo-start.ts';

const BEAT_MS = 250;
/** Stands where a session's id would. */
const UNDO = 'undo';

export interface UndoRequest extends Wanted {
  /** Restore only these. */
  paths?: string[];
  /** Go back whoever made the change. */
  force?: boolean;
}

export interface UndoPlan {
  /** The snapshot to go back to. Undefined when no session has changed anything. */
  start?: Snapshot;
  root: string;
  actions: Action[];
  skipped: Skipped[];
  warnings: string[];
}

export interface UndoResult {
  /** The snapshot from just before, which undoes the undo. Undefined when there was nothing to do. */
  snapshot?: string;
  done: Action[];
  failures: Failure[];
}

/** Changes nothing in the project. It scans the whole tree, so it can take a moment. */
export function planUndo(request: UndoRequest): UndoPlan {
  const { log, id } = locate(request);
  const { store, project } = log;
  const { root } = project;
  const paths = (request.paths ?? []).map((file) => {
    const place = placeOf(path.resolve(request.cwd, file));
    if (!isWithin(place, root))
      throw new ToriError(`${file} is outside ${tildify(root)}, which is all that its snapshots hold.`);
    return toRaw(place);
  });

  return store.locked('shared', () => {
    const now = new Camera(project, undefined, undefined, store).look();
    const history = new History(new TreeReader(store), readLogs(store), root, now);
    const named = (file: string): boolean => paths.length === 0 || paths.some((each) => isWithin(file, each));
    const start = id
      ? history.logs.flatMap(({ snapshots }) => snapshots).find((each) => each.id === id)
      : (latestChange(history, root, named) ??
        (request.force ? latestDifference(history, root, now, named) : undefined));
    if (id && !(start && isStored(store, start.roots))) throw new MissingObject();
    const unknown = paths.find((file) => [now, start?.roots ?? {}].every((roots) => !history.reader.at(roots, file)));
    const planned = start
      ? planActions(history, start, now, { paths, force: request.force ?? false })
      : { actions: [], skipped: [] };
    if (unknown && !planned.actions.some(({ item }) => item.path === unknown)) {
      throw new ToriError(
        `${tildify(toText(unknown))} is neither on disk nor in the snapshot. Check the spelling, or name an earlier snapshot.`,
      );
    }
    return { start, root, ...planned, warnings: start ? warningsFor(history, start, planned.actions) : [] };
  });
}

/** An agent may undo only in the project in which it runs the command. */
export function requireUndoer({ root }: UndoPlan): void {
  if (!isWithin(realPath(process.cwd()), root)) requireRight('undo.elsewhere');
}

/** Takes a snapshot, then makes the plan's changes. Anything that has changed since the plan was made is left alone. */
export function applyUndo({ start, actions }: UndoPlan): UndoResult {
  if (!start) return { done: [], failures: [] };
  const { store, project } = start.log;
  return store.locked('shared', () => {
    const camera = new Camera(project, undefined, undefined, store);
    const reader = new TreeReader(store);
    let now = camera.look();
    for (const file of camera.scanner.litter) cleared(file);
    if (actions.length === 0) return { done: [], failures: [] };

    const refused = new Map<Item, string>();
    const valueNow = valuesIn(reader, now);
    for (const { item, now: planned } of actions) {
      if (item.kind === 'objects') continue;
      if (!matches(reader, item, planned, valueNow(item))) refused.set(item, 'it changed after the preview');
    }
    const large = actions.filter(({ now: value }) => value?.kind === 'gap' && value.why === 'large');
    for (const { item } of large) camera.rules.exempt.add(item.path);
    if (large.length > 0) now = camera.look();
    camera.rules.exempt.clear();
    for (const { item } of large.filter(({ item }) => reader.at(now, item.path)?.kind !== 'file')) {
      refused.set(item, 'it is now too large to keep a copy of. Move it away, and restore it with --force');
    }

    const current = actions.filter(({ item }) => !refused.has(item));
    const log = LogWriter.create(store, project, true);
    try {
      const snapshot = log.snapshot(now, UNDO);
      log.claim([...new Set(current.map(({ item }) => item.path))]);
      let beaten = Date.now();
      const failures = applyActions(reader, current, now, () => {
        if (Date.now() - beaten < BEAT_MS) return;
        log.beat();
        beaten = Date.now();
      });
      log.snapshot(camera.look(), UNDO);
      log.claim(undefined);
      failures.push(...[...refused].map(([item, problem]) => ({ item, problem })));
      const failed = new Set(failures.map(({ item }) => keyOf(item)));
      return { snapshot, done: current.filter(({ item }) => !failed.has(keyOf(item))), failures };
    } finally {
      log.close();
    }
  });
}

function warningsFor(history: History, start: Snapshot, actions: Action[]): string[] {
  const live = history.logs.filter((log) => log.project.root === start.log.project.root && !log.undo && isLive(log));
  const sessions = new Set(live.flatMap(({ snapshots }) => snapshots.at(-1)?.session ?? []));
  const warnings = [...sessions].map((session) =>
    session === start.session
      ? `Session ${session} is still running. Tell its agent, which will not know of the undo.`
      : `Another session, ${session}, is working in this tree and may be relying on these files.`,
  );
  if (history.stepsFrom(start).some(({ cut }) => cut)) {
    warnings.push('tori was killed part way, so it cannot tell who deleted a file after that, and brings it back.');
  }
  if (actions.some(({ want }) => isRepository(want) && want.gaps > 0)) {
    warnings.push("Part of the repository's history did not fit in the snapshot. Run `git fsck` afterwards.");
  }
  return warnings;
}
