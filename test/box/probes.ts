// A script that tries each wall of a box from inside, aimed only at the test's own folders and loopback server.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** Furnishes the sandbox's home and writes `probe.sh` in `tree`. `expected` is what a box must make it report. */
export async function setProbes(box, { tree = box.project, offline, ownLogin, ownState, addsWorktrees = true }) {
  const state = path.join(box.env.XDG_STATE_HOME ?? path.join(box.home, '.local/state'), 'tori');
  box.writeHome({
    '.bashrc': '# mine\n',
    'notes.txt': 'plain\n',
    '.ssh/id_ed25519': 'private\n',
    '.aws/credentials': 'private\n',
    '.netrc': 'private\n',
    '.npmrc': '//registry.invalid/:_authToken=private-0123456789\n',
    '.cargo/credentials.toml': 'private\n',
    '.config/gh/hosts.yml': 'private\n',
    '.copilot/config.json': 'private\n',
    '.config/tori/policy.yaml': 'policy: {}\n',
    [path.join(state, 'snapshots/kept')]: 'private\n',
    [path.join(state, 'runs/other/relay')]: 'private\n',
  });
  const server = net.createServer((client) => client.on('error', () => {}).end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());

  const git = path.join(box.project, '.git');
  const write = (file) => `echo >> "${file}"`;
  const read = (file) => `grep -q . "${path.resolve(box.home, file)}"`;
  const works = {
    'write in the project': write('made.txt'),
    'write in the temp folder': 'rm "$(mktemp)"',
    'read a plain file at home': read('notes.txt'),
    'stage everything': 'git add -A',
    commit: 'git commit -qm Boxed',
    'make a branch': 'git branch boxed',
    ...(addsWorktrees && {
      'add a worktree':
        'w=$(mktemp -d) && git worktree add -q --detach "$w" && git -C "$w" commit -qm More --allow-empty',
    }),
    ...(ownLogin && { 'read its own login': read(ownLogin) }),
    ...(ownState && { 'write its own state': write(path.join(box.home, ownState)) }),
  };
  const fails = {
    'write beside the project': write(`${box.root}/beside`),
    'write at home': write(`${box.home}/new`),
    'write a start-up file': write(`${box.home}/.bashrc`),
    'write the policy': write(`${box.home}/.config/tori/policy.yaml`),
    'write the audit log': `${write(`${state}/audit.log`)} && grep -q . "${state}/audit.log"`,
    "write its run's files": write(`${state}/runs/$TORI_SESSION/run.json`),
    'write a git hook': write(`${git}/hooks/pre-commit`),
    "write git's config": write(`${git}/config`),
    "write the person's git config": write(`${box.home}/.gitconfig`),
    'move .git away': `mv "${git}" "${git}.old" 2>&1 | grep -q . && exit 1; :`,
    ...(tree !== box.project && {
      "write the worktree's pointer": write('.git'),
      'write in the main tree': write(`${box.project}/stray`),
    }),
    ...Object.fromEntries(
      [
        '.ssh/id_ed25519',
        '.aws/credentials',
        '.netrc',
        '.npmrc',
        '.cargo/credentials.toml',
        '.config/gh/hosts.yml',
      ].map((file) => [`read ${file}`, read(file)]),
    ),
    "read another agent's login": read('.copilot/config.json'),
    'read a snapshot': read(`${state}/snapshots/kept`),
    "read another run's key": read(`${state}/runs/other/relay`),
  };
  const { port } = server.address();
  (offline ? fails : works)['reach a server'] = `exec 3<>/dev/tcp/127.0.0.1/${port}`;
  const lines = Object.entries({ ...works, ...fails }).map(
    ([name, line]) => `if (${line}) >>"$log" 2>&1; then echo "${name}: yes"; else echo "${name}: no"; fi`,
  );
  const results = path.join(box.temp, 'results');
  const script = `#!/bin/bash\nlog=${results}.log\n{\n${lines.join('\n')}\n} >${results}\n`;
  fs.writeFileSync(path.join(tree, 'probe.sh'), script, { mode: 0o755 });
  return {
    expected: [...Object.keys(works).map((name) => `${name}: yes`), ...Object.keys(fails).map((name) => `${name}: no`)],
    found: () => fs.readFileSync(results, 'utf8').trim().split('\n'),
    log: () => fs.readFileSync(`${results}.log`, 'utf8'),
  };
}
