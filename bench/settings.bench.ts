// What the policy and the settings cost at the start and on each call, and what the server shims cost at the start.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { loadPolicy } from '../lib/settings/policy.ts';
import { loadSettings } from '../lib/settings/settings.ts';
import { median, race, report } from './measure.ts';

const root = fs.mkdtempSync('/var/tmp/tori-bench-');
const lib = path.join(import.meta.dirname, '../lib');
try {
  fs.mkdirSync(`${root}/full/tori`, { recursive: true });
  fs.writeFileSync(`${root}/full/tori/policy.yaml`, 'policy:\n  exec: ask\n  commands:\n    git push: allow\n');
  fs.writeFileSync(`${root}/full/tori/settings.json`, '{"secretWatch": {"patterns": ["*.secret"]}}');
  const timed = (name: string, imports: string, code: string): void => {
    const contents = `${imports}; const start = performance.now(); ${code}; console.log(performance.now() - start)`;
    const outfile = `${root}/${name}.cjs`;
    buildSync({
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      minifyWhitespace: true,
      stdin: { contents, resolveDir: lib },
      outfile,
      define: { 'import.meta.url': '"file:///a/b"' },
    });
  };
  timed(
    'load',
    '',
    `require('./settings/policy.ts').loadPolicy('${root}'); require('./settings/settings.ts').loadSettings()`,
  );
  timed(
    'shims',
    "import { serverShims } from './lsp/shims.ts'",
    `serverShims({ project: { root: '/' }, runFolder: '${root}', env: process.env })`,
  );
  const run = (name: string, config: string): number =>
    Number(
      execFileSync(process.execPath, [`${root}/${name}.cjs`], {
        env: { PATH: process.env.PATH, HOME: root, XDG_CONFIG_HOME: `${root}/${config}` },
      }),
    );
  const start = await race(21, {
    node: () => execFileSync(process.execPath, ['-e', '0'], { env: {} }),
    none: () => run('load', 'none'),
    full: () => run('load', 'full'),
    shims: () => run('shims', 'none'),
  });
  report('First read of policy and settings, no files', start.none, 'node -e 0', start.node);
  report('First read of policy and settings, both files', start.full, 'node -e 0', start.node);
  report('Making the server shims', start.shims, 'node -e 0', start.node);

  // A file that has only just changed is read again on every call.
  await setTimeout(2000);
  process.env.XDG_CONFIG_HOME = `${root}/full`;
  const times = Array.from({ length: 500 }, () => {
    const before = performance.now();
    loadPolicy(root);
    loadSettings();
    return performance.now() - before;
  });
  report('Policy and settings on each call', median(times), "a call's budget", 2);
} finally {
  fs.rmSync(root, { recursive: true });
}
