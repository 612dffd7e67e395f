// Bundles tori into dist/. Every file lands directly in dist/, which lib/package-root.ts relies on.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';

process.chdir(path.join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });

// lib/settings/parsers.cjs requires these only when a file needs them. In files of their own, they cost nothing until then.
const PARSERS = ['jsonc-parser', 'smol-toml', 'yaml'];
const parsersApart: Plugin = {
  name: 'parsers-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`^(${PARSERS.join('|')})$`) }, ({ path: name, kind }) =>
      kind === 'require-call' ? { path: `./${name}.cjs`, external: true } : undefined,
    ),
};
const parsers = await build({
  entryPoints: Object.fromEntries(PARSERS.map((name) => [name, name])),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  metafile: true,
});

const { metafile } = await build({
  plugins: [parsersApart],
  entryPoints: { tori: 'bin/tori.ts', ...separatePrograms() },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minifySyntax: true,
  minifyWhitespace: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: ['node-pty', 'koffi'],
  alias: { 'react-devtools-core': './scripts/no-devtools.ts' },
  define: { 'process.env.NODE_ENV': '"production"' },
  banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
  metafile: true,
  logLevel: 'warning',
});
chmodSync('dist/tori.js', 0o755);
writeFileSync('dist/LICENSES.txt', bundledLicences({ ...metafile.inputs, ...parsers.metafile.inputs }));

/** Workers, launchers and plugins: `lib/x/name.entry.ts` becomes `dist/name.js`. */
function separatePrograms(): Record<string, string> {
  const files = ['lib', 'hooks'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
  );
  return Object.fromEntries(
    files.filter((file) => file.endsWith('.entry.ts')).map((file) => [path.basename(file, '.entry.ts'), file]),
  );
}

function bundledLicences(inputs: Metafile['inputs']): string {
  const folders = new Set(
    Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} (${license})\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : ''}\n`;
    })
    .join('\n');
}
