// A throwaway home and git project in which the built tori runs, with an environment of its own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';

/** The tori under test: the installed copy when `npm test` made one, else the build in dist/. */
export const TORI = process.env.TORI_UNDER_TEST ?? path.join(import.meta.dirname, '../../dist/tori.cjs');

/** Writes `{path: text or JSON}` under a folder. Text that starts with `#!` becomes executable. */
export function writeFiles(folder, files) {
  for (const [name, value] of Object.entries(files)) {
    const file = path.resolve(folder, name);
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A sandbox that the caller removes. Tests use `sandbox`. */
export function createSandbox({
  files = {},
  homeFiles = {},
  git: withGit = true,
  env: extra = {},
  under = '/var/tmp',
} = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(`${under}/tori-test-`));
  const [home, project, temp] = ['home', 'project', 'tmp'].map((name) => path.join(root, name));
  for (const folder of [home, project, temp]) fs.mkdirSync(folder);
  const env = {
    HOME: home,
    TMPDIR: temp,
    PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
    ...extra,
  };
  const git = (...args) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' });
  const run = (file, args, options = {}) =>
    execa(file, args, {
      cwd: project,
      extendEnv: false,
      reject: false,
      ...('input' in options ? {} : { stdin: 'ignore' }),
      ...options,
      env: { ...env, ...options.env },
    });
  const tori = (args, options = {}) => run(TORI, args, options);

  writeFiles(home, {
    '.gitconfig': '[user]\n\tname = Test\n\temail = test@example.invalid\n[init]\n\tdefaultBranch = main\n',
    ...homeFiles,
  });
  writeFiles(project, files);
  if (withGit) {
    git('init', '-q');
    git('add', '-A');
    git('commit', '-qm', 'Start', '--allow-empty');
  }
  return {
    root,
    home,
    project,
    temp,
    env,
    git,
    run,
    tori,
    /** Runs tori with `--json`, and parses what it prints. */
    json: async (...args) => JSON.parse((await tori([args[0], '--json', ...args.slice(1)], { reject: true })).stdout),
    write: (more) => writeFiles(project, more),
    writeHome: (more) => writeFiles(home, more),
    read: (file) => fs.readFileSync(path.resolve(project, file), 'utf8'),
    exists: (file) => fs.existsSync(path.resolve(project, file)),
    remove: () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** A sandbox that is removed when the test ends. Library code called in this process sees its home too. */
export function sandbox(options = {}) {
  const box = createSandbox(options);
  vi.stubEnv('HOME', box.home);
  for (const name of ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_RUNTIME_DIR', 'TORI_SESSION'])
    vi.stubEnv(name, undefined);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    box.remove();
  });
  return box;
}
