// Bundles tori into dist/. Every file for Node lands directly in dist/, which lib/package-root.ts relies on.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { bundledLicences } from './licences.ts';

process.chdir(path.join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });

/** Large libraries that few runs need. In files of their own, they cost nothing until they are required. */
const APART: Record<string, string> = {
  'jsonc-parser': 'jsonc-parser',
  'smol-toml': 'smol-toml',
  yaml: 'yaml',
  execa: 'execa',
  '@xterm/headless': 'xterm',
};

const keepApart: Plugin = {
  name: 'keep-apart',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(APART).join('|')})$`) }, ({ path: name, kind }) =>
      kind === 'entry-point' ? undefined : { path: `./${APART[name]}.cjs`, external: true },
    );
    bundler.onResolve({ filter: /^\.\/cli\.ts$/ }, () => ({ path: './cli.js', external: true }));
  },
};

/** Built-in modules that take long to load, and that an agent's start can do without. They load at their first use. */
const LATE = ['node:crypto', 'node:module'];

/** In CommonJS, esbuild copies a built-in module's properties for each file that imports it. This makes it once. */
const shareBuiltIns: Plugin = {
  name: 'share-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path: name, kind, namespace }) =>
      kind === 'import-statement' && namespace === 'file' ? { path: name, namespace: 'built-in' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path: name }) => ({
      contents: LATE.includes(name) ? lateExports(name) : `export { default } from '${name}'; export * from '${name}';`,
    }));
  },
};

const shared = {
  outdir: 'dist',
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: 'none',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: ['node-pty', 'koffi'],
  alias: { 'react-devtools-core': './scripts/no-devtools.ts' },
  plugins: [keepApart],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;
const production = { 'process.env.NODE_ENV': '"production"' };

const commonJs = {
  ...shared,
  format: 'cjs',
  plugins: [keepApart, shareBuiltIns],
  outExtension: { '.js': '.cjs' },
  define: { ...production, 'import.meta.url': '__url' },
} satisfies BuildOptions;
const ownUrl = "'use strict';const __url=require('node:url').pathToFileURL(__filename).href;";

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: 'bin/cli.ts', ...filesEnding('.entry.ts') },
    format: 'esm',
    splitting: true,
    define: { ...production, __filename: 'import.meta.url' },
    banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
  }),
  build({
    ...commonJs,
    entryPoints: {
      tori: 'bin/tori.ts',
      // A thread starts in half the time without the module loader.
      ...filesEnding('.worker.ts'),
      ...Object.fromEntries(Object.entries(APART).map(([name, file]) => [file, name])),
    },
    banner: { js: ownUrl },
  }),
  // Run by lib/cli/compiled.ts. Compiled code cannot call import().
  build({
    ...commonJs,
    entryPoints: { wrap: 'bin/wrap.ts', mcp: 'bin/mcp.ts' },
    minifyIdentifiers: true,
    supported: { 'dynamic-import': false },
    banner: { js: `(function(require,__filename){${ownUrl}` },
    footer: { js: '})' },
  }),
  // What `tori remote` serves to a phone.
  build({
    entryPoints: ['index.html', 'main.ts', 'style.css'].map((file) => `lib/remote/page/${file}`),
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    target: ['safari16', 'chrome110'],
    loader: { '.html': 'copy' },
    metafile: true,
    logLevel: 'warning',
  }),
]);
for (const name of ['wrap', 'mcp']) keepToAscii(`dist/${name}.cjs`);
chmodSync('dist/tori.cjs', 0o755);
writeFileSync('dist/LICENSES.txt', bundledLicences(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))));

/** esbuild escapes all but regular expressions. One other character doubles the time that the file takes to read. */
function keepToAscii(file: string): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[^\0-\x7f]/g, escape));
}

function lateExports(name: string): string {
  const functions = Object.keys(process.getBuiltinModule(name) ?? {}).filter((key) =>
    /^(create|random|timing)/.test(key),
  );
  return functions.map((key) => `export const ${key} = (...args) => require('${name}').${key}(...args);`).join('\n');
}

/** Launchers and plugins (`name.entry.ts`) and threads (`name.worker.ts`), by name. */
function filesEnding(ending: string): Record<string, string> {
  const files = ['lib', 'hooks'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
  );
  return Object.fromEntries(
    files.filter((file) => file.endsWith(ending)).map((file) => [path.basename(file, ending), file]),
  );
}
