// A session without an agent: the recorder that the worker runs, driven directly, with a real journal.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { createJournal } from '../../lib/journal/write.ts';
import { Recorder } from '../../lib/snapshots/recorder.ts';
import { applyUndo, planUndo } from '../../lib/snapshots/undo.ts';
import { findProject } from '../../lib/trust/project.ts';

export function startSession(box, root = box.project) {
  const project = findProject(root);
  const header = { agent: 'test', project: project.root, projectId: project.id, projectMain: project.main };
  const journal = createJournal(header);
  const records = [{ type: 'session', ...header }];
  const record = (each) => {
    records.push(each);
    journal.append(each);
  };
  const recorder = new Recorder(project, record);
  recorder.session = journal.id;
  let [calls, open] = [0, true];

  const begin = (summary, files) => {
    const id = `call-${++calls}`;
    const snapshot = recorder.beforeCall(
      id,
      files?.map((file) => `${root}/${file}`),
    );
    const facts = { tool: 'shell', name: 'sh', class: 'exec', decision: 'allow', reason: '' };
    record({ type: 'call', at: Date.now(), id, summary, snapshot, ...facts });
    return { id, snapshot, end: (ran = true) => recorder.afterCall(id, ran) };
  };
  const session = {
    id: journal.id,
    project,
    recorder,
    records,
    record,
    begin,
    turn(whole = false) {
      const snapshot = recorder.turnStarted(whole);
      record({ type: 'turn', at: Date.now(), prompt: '', snapshot });
      return snapshot;
    },
    /** Runs a shell script or a function as one call, and gives the snapshot from before it. */
    call(work, files) {
      const call = begin(typeof work === 'string' ? work : 'work', files);
      if (typeof work === 'string') sh(box, work, root);
      else work();
      call.end();
      return call.snapshot;
    },
    notes: () => records.filter(({ type }) => type === 'note').map(({ text }) => text),
    /** What each call was recorded to have changed. */
    changes: () =>
      records
        .filter(({ type }) => type === 'change')
        .map(({ id, files }) => [
          id,
          ...files.map((file) => `${file.change} ${file.path.slice(root.length + 1)}`).sort(),
        ]),
    close() {
      if (open) recorder.close();
      open = false;
    },
  };
  onTestFinished(session.close);
  session.turn();
  return session;
}

export function sh(box, script, cwd = box.project) {
  return execFileSync('bash', ['-ec', script], { cwd, env: box.env, encoding: 'utf8', stdio: 'pipe' });
}

/** Plans and applies an undo, and fails on any failure. */
export function undo(box, request = {}) {
  const plan = planUndo({ cwd: box.project, ...request });
  const result = applyUndo(plan);
  if (result.failures.length > 0) throw new Error(JSON.stringify(result.failures));
  const left = plan.skipped.map(({ item, why }) => `${item.name ?? item.path.slice(plan.root.length + 1)}: ${why}`);
  return { ...plan, ...result, left };
}

/** Every name, mode, link and byte below a folder, leaving out git's own. */
export function picture(folder, skip = /^\.git$/) {
  const found = {};
  const visit = (below) => {
    const file = Buffer.from(folder + below, 'latin1');
    const stats = fs.lstatSync(file);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[below] = `link ${fs.readlinkSync(file, 'latin1')}`;
    else found[below] = stats.isFile() ? `file ${mode} ${fs.readFileSync(file, 'latin1')}` : `other ${mode}`;
    if (!stats.isDirectory()) return;
    for (const name of fs.readdirSync(file, 'latin1')) if (!skip.test(name)) visit(`${below}/${name}`);
  };
  visit('');
  return found;
}

/** The files, and everything that git itself says of the refs, stashes and index. It fails on a missing object. */
export function stateOf(box, cwd = box.project) {
  const script = `git fsck --no-dangling --no-reflogs --no-progress >&2; cat "$(git rev-parse --git-dir)/HEAD"
    git for-each-ref; git stash list --format='%H %gs'; git ls-files --stage -t; git status --porcelain`;
  return { files: picture(cwd), git: sh(box, script, cwd) };
}

export function setLimits(box, snapshots) {
  box.writeHome({ '.config/tori/settings.json': { snapshots } });
}
