// The files through which a folder has everyday tools run its code. Git's and the agents' are found elsewhere.
import {
  children,
  type Find,
  hookScripts,
  itself,
  keys,
  lines,
  mise,
  plugins,
  prettierPlugins,
  script,
  tasks,
  valueAt,
} from './finders.ts';

export interface ToolFile {
  by: string;
  /** Relative to any folder of the project. */
  files: string[];
  find: Find;
}

const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'];
const INSTALL_SCRIPTS = /^(pnpm:devPreinstall|(pre|post)?(install|prepare|dependencies)|prepublish)$/;
const EDITOR_PROGRAMS =
  /(path|executable|command|interpreter|tsdk|runtime|binary|plugins?(paths)?)$|^terminal\.integrated\.(env|profiles|automationProfile|shell)/i;

export const TOOL_FILES: ToolFile[] = [
  { by: 'npm', files: ['package.json'], find: children('scripts', INSTALL_SCRIPTS, (name) => `${name} script`) },
  { by: 'npm', files: ['binding.gyp'], find: itself('native build on install') },
  {
    by: 'npm',
    files: ['.npmrc'],
    find: lines(/^\s*"?(script-shell|node-options|git|shell|onload-script|(?:global-)?pnpmfile)"?\s*=\s*(.*)/),
  },
  { by: 'pnpm', files: ['.pnpmfile.cjs', '.pnpmfile.mjs'], find: itself('install hooks') },
  {
    by: 'pnpm',
    files: ['pnpm-workspace.yaml'],
    find: keys('scriptShell', 'nodeOptions', 'pnpmfile', 'configDependencies'),
  },
  { by: 'yarn', files: ['.yarnrc.yml'], find: keys('yarnPath', 'plugins') },
  { by: 'yarn', files: ['.yarnrc'], find: lines(/^\s*"?(yarn-path|script-shell)"?\s+(.*)/) },
  { by: 'bun', files: ['bunfig.toml'], find: keys('preload', 'test.preload') },
  { by: 'composer', files: ['composer.json'], find: children('scripts', /^(pre|post)-/, (name) => `${name} script`) },
  { by: 'bundler', files: ['Gemfile'], find: itself('Ruby code, run on install') },
  { by: 'python', files: ['setup.py'], find: itself('install script') },
  { by: 'python', files: ['conftest.py'], find: itself('pytest plugin') },
  { by: 'python', files: ['sitecustomize.py', 'usercustomize.py'], find: itself('start-up code') },
  { by: 'python', files: ['pyvenv.cfg'], find: itself('its own interpreter and packages') },
  {
    by: 'python',
    files: ['pyproject.toml'],
    find: keys(
      'build-system.backend-path',
      'tool.mypy.plugins',
      'tool.pylint.main.init-hook',
      'tool.pylint.main.load-plugins',
    ),
  },
  {
    by: 'python',
    files: ['mypy.ini', '.mypy.ini', 'setup.cfg', '.pylintrc', 'pylintrc'],
    find: lines(/^(plugins|init-hook|load-plugins)\s*[=:]\s*(.*)/),
  },
  { by: 'cargo', files: ['build.rs'], find: itself('build script, also run by rust-analyzer') },
  { by: 'cargo', files: ['Cargo.toml'], find: keys('lib.proc-macro', 'package.build') },
  {
    by: 'cargo',
    files: ['.cargo/config.toml', '.cargo/config'],
    find: lines(
      /^\s*(?:[\w.-]+\.)?(rustc(?:-workspace)?(?:-wrapper)?|rustdoc|runner|linker|credential-provider)\s*=\s*(.*)/,
    ),
  },
  { by: 'cargo', files: ['rust-toolchain.toml'], find: keys('toolchain.path') },
  {
    by: 'gradle',
    files: ['gradlew', 'build.gradle', 'build.gradle.kts'],
    find: itself('build code, also run by language servers'),
  },
  { by: 'maven', files: ['mvnw', '.mvn/extensions.xml'], find: itself('build code, also run by language servers') },
  { by: 'mix', files: ['mix.exs'], find: itself('build code, also run by language servers') },
  { by: 'swift', files: ['Package.swift'], find: itself('build code, also run by language servers') },
  {
    by: 'make',
    files: ['Makefile', 'GNUmakefile'],
    find: lines(/\$[({](shell)\s+(.*)[)}]/, () => 'command run on reading'),
  },

  {
    by: 'typescript',
    files: ['tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'],
    find: plugins('compilerOptions.plugins', 'language-server plugin'),
  },
  {
    by: 'eslint',
    files: [...scripts('eslint.config'), '.eslintrc.js', '.eslintrc.cjs'],
    find: itself('config that is code'),
  },
  {
    by: 'eslint',
    files: ['.eslintrc', '.eslintrc.json', '.eslintrc.yml', '.eslintrc.yaml'],
    find: keys('plugins', 'parser'),
  },
  {
    by: 'prettier',
    files: [...scripts('prettier.config'), ...scripts('.prettierrc')],
    find: itself('config that is code'),
  },
  {
    by: 'prettier',
    files: ['', '.json', '.json5', '.yml', '.yaml', '.toml'].map((ending) => `.prettierrc${ending}`),
    find: prettierPlugins,
  },
  { by: 'prettier', files: ['package.json'], find: plugins('prettier.plugins', 'formatter plugin') },
  ...['vite', 'vitest', 'jest', 'tailwind', 'svelte', 'astro', 'stylelint'].map((by) => ({
    by,
    files: scripts(`${by}.config`),
    find: itself('config that is code'),
  })),
  { by: 'rubocop', files: ['.rubocop.yml'], find: lines(/^(require|plugins):\s*(.*)/) },

  { by: 'direnv', files: ['.envrc'], find: script('script run on entering the folder') },
  {
    by: 'mise',
    files: [
      'mise.toml',
      '.mise.toml',
      'mise.local.toml',
      '.mise.local.toml',
      'mise/config.toml',
      '.mise/config.toml',
      '.config/mise.toml',
      '.config/mise/config.toml',
    ],
    find: mise,
  },
  { by: 'husky', files: ['.husky'], find: hookScripts },
  { by: 'git', files: ['.githooks'], find: hookScripts },
  {
    by: 'lefthook',
    files: ['lefthook', '.lefthook'].flatMap((name) =>
      ['yml', 'yaml', 'toml', 'json'].map((ending) => `${name}.${ending}`),
    ),
    find: itself('git hooks, once installed'),
  },
  { by: 'pre-commit', files: ['.pre-commit-config.yaml'], find: itself('git hooks, once installed') },

  { by: 'vscode', files: ['.vscode/tasks.json'], find: (file, folder) => tasks(valueAt(folder.data(file), 'tasks')) },
  { by: 'vscode', files: ['.vscode/settings.json'], find: children('', EDITOR_PROGRAMS, (name) => `setting ${name}`) },
  { by: 'vscode', files: ['.vscode/mcp.json'], find: children('servers', /./, (name) => `MCP server "${name}"`) },
  { by: 'cursor', files: ['.cursor/mcp.json'], find: children('mcpServers', /./, (name) => `MCP server "${name}"`) },
  { by: 'cursor', files: ['.cursor/hooks.json'], find: children('hooks', /./, (name) => `${name} hook`) },
  { by: 'zed', files: ['.zed/tasks.json'], find: (file, folder) => tasks(folder.data(file)) },
  { by: 'zed', files: ['.zed/settings.json'], find: keys('lsp', 'context_servers', 'formatter.external') },
  {
    by: 'devcontainer',
    files: ['.devcontainer.json', '.devcontainer/devcontainer.json'],
    find: children('', /^\w+Command$/, (name) => name),
  },
  { by: 'vim', files: ['.exrc', '.nvimrc', '.nvim.lua', '.lazy.lua'], find: itself('editor start-up code') },
  { by: 'emacs', files: ['.dir-locals.el'], find: lines(/\((eval)\s+\.\s+(.*)/) },
  { by: 'helix', files: ['.helix/languages.toml'], find: keys('language-server') },
  { by: 'tori', files: ['.tori/project.json'], find: itself('proposed commands, used only once you accept them') },
];

function scripts(name: string): string[] {
  return SCRIPT_ENDINGS.map((ending) => `${name}.${ending}`);
}
