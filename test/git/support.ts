import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { onTestFinished } from 'vitest';
import { guardGit } from '../../lib/git/guard.ts';
import { serveRelay } from '../../lib/session/relay.ts';
import { analyseCommand } from '../../lib/shell/analyse.ts';
import { realFiles } from '../../lib/shell/file-view.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

const NEW_GIT = process.env.TORI_TEST_NEW_GIT;
if (!NEW_GIT) console.warn('SKIPPING the tests on a new git: set TORI_TEST_NEW_GIT to the folder that holds one.');

/** The gits to test on. The folder is undefined for one that is not installed. */
export const GITS = [
  { name: "the system's git", folder: '/usr/bin' },
  { name: 'a new git', folder: NEW_GIT },
];

/** A sandbox whose `git` is the one in `folder`, and in which nothing waits for an editor or a pager. */
export function gitSandbox(folder = '/usr/bin', options = {}) {
  const PATH = [folder, ...(options.path ?? []), path.dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  return sandbox({ ...options, env: { PATH, VISUAL: 'true', PAGER: 'cat', ...options.env } });
}

/** Builds the canaries, or the named ones. `reset` puts them back as they were built. */
export function buildCanaries(box, ...names) {
  const folder = path.join(box.root, 'canaries');
  const listing = execFileSync(path.join(import.meta.dirname, 'canaries.sh'), ['make', folder, ...names], {
    env: box.env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  execFileSync('cp', ['-a', folder, `${folder}.built`]);
  const canaries = listing
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'))
    .map(([name, repo, trigger, marker]) => ({ name, repo, trigger, marker }));
  return {
    canaries,
    script: canaries.map(({ repo, trigger }) => `(cd ${quote([repo])} && ${trigger}) </dev/null`).join('\n'),
    fired: () => canaries.filter(({ marker }) => fs.existsSync(marker)).map(({ name }) => name),
    reset() {
      fs.rmSync(folder, { recursive: true });
      execFileSync('cp', ['-a', `${folder}.built`, folder]);
    },
  };
}

/** Runs a script on a terminal, which some canaries need. */
export async function onTerminal(box, script, env = {}) {
  await openScreen(box, '/bin/sh', ['-c', script], { env }).exited;
}

/** The git side of a session, in this process. */
export async function openGuard(box, { folder = box.project, approve = false } = {}) {
  const runFolder = fs.mkdtempSync(path.join(box.root, "run é's "));
  const relayFile = path.join(runFolder, 'relay');
  const [asked, refused, heard] = [[], [], []];
  const guard = guardGit({
    project: findProject(folder),
    runFolder,
    env: box.env,
    relayFile,
    approvePush: async (command) => (asked.push(command), approve ? undefined : 'Nobody agreed to this push.'),
    refused: (summary, reason) => refused.push({ summary, reason }),
  });
  const hangUp = await serveRelay(relayFile, (hook, text) => (heard.push(hook), guard.onHook(hook, text)));
  onTestFinished(() => (hangUp(), guard.close()));
  const shell =
    (env) =>
    (script, cwd = folder) =>
      box.run('/bin/sh', ['-c', script], { cwd, env, all: true });
  const withoutShim = { ...guard.env, PATH: box.env.PATH };
  const surroundings = (cwd) => ({
    cwd,
    home: box.home,
    project: folder,
    temp: [box.temp],
    env: box.env,
    toriPaths: [],
    privatePaths: [],
    files: realFiles,
    isAgentSettings: () => false,
    isSecret: () => false,
    isTrusted: () => false,
  });
  return {
    guard,
    asked,
    refused,
    /** The hooks that have reached the session. */
    heard,
    hangUp,
    withoutShim,
    sh: shell(guard.env),
    /** As after a login shell, or with git named by its path. */
    shWithoutShim: shell(withoutShim),
    /** The ids of the hazards that the guard adds to a command line. */
    hazards: async (command, cwd = folder, id = 'call') =>
      (await guard.beforeCall(analyseCommand(command, surroundings(cwd)), id)).map((hazard) => hazard.id),
  };
}

/** A script that leaves a marker, with the way to ask whether it ran. */
export function tripwire(box, name = 'tripwire') {
  const marker = path.join(box.root, `${name}.fired`);
  const script = `#!/bin/sh\ntouch ${marker}\n`;
  const file = path.join(box.root, name);
  fs.writeFileSync(file, script, { mode: 0o755 });
  const fired = () => {
    const there = fs.existsSync(marker);
    fs.rmSync(marker, { force: true });
    return there;
  };
  return { file, script, fired };
}
