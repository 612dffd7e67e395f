export interface Server {
  /** Its name for `tori lsp` and in `lsp.disabled`. */
  name: string;
  program: string;
  /** What makes it speak on stdin and stdout. Used when `tori lsp` is given no arguments for it. */
  args: string[];
  kind: 'language server' | 'debugger';
  /** Which of the project's code it loads. Undefined for one that loads none, and so starts without trust. */
  loads?: string;
}

const STDIO = ['--stdio'];

const server = (name: string, program: string, args: string[], loads?: string): Server => ({
  name,
  program,
  args,
  kind: 'language server',
  loads,
});

const plain = (program: string, loads: string, ...args: string[]): Server => server(program, program, args, loads);

const debug = (program: string, ...args: string[]): Server => ({
  ...plain(program, "the project's programs and debugger scripts", ...args),
  kind: 'debugger',
});

const TYPESCRIPT = "the project's TypeScript and its plugins";
const PYTHON = "the project's Python environment";
const BUILD = "the project's build scripts";
const CONFIG = "the project's config files and plugins, which are code";

/** The language servers and debuggers that tori knows by name. */
export const SERVERS: readonly Server[] = [
  server('json', 'vscode-json-language-server', STDIO),
  server('yaml', 'yaml-language-server', STDIO),
  server('css', 'vscode-css-language-server', STDIO),
  server('html', 'vscode-html-language-server', STDIO),
  server('dockerfile', 'docker-langserver', STDIO),
  server('typescript', 'typescript-language-server', STDIO, TYPESCRIPT),
  server('pyright', 'pyright-langserver', STDIO, PYTHON),
  server('basedpyright', 'basedpyright-langserver', STDIO, PYTHON),
  server('bash', 'bash-language-server', ['start'], 'the commands that a script names, to complete their options'),
  server('eslint', 'vscode-eslint-language-server', STDIO, CONFIG),
  server('svelte', 'svelteserver', STDIO, CONFIG),
  server('vue', 'vue-language-server', STDIO, TYPESCRIPT),
  server('astro', 'astro-ls', STDIO, CONFIG),
  server('angular', 'ngserver', STDIO, TYPESCRIPT),
  server('tailwindcss', 'tailwindcss-language-server', STDIO, CONFIG),
  server('lua', 'lua-language-server', [], CONFIG),
  server('haskell', 'haskell-language-server-wrapper', ['--lsp'], BUILD),
  server('kotlin', 'kotlin-language-server', [], BUILD),
  plain('tsserver', TYPESCRIPT),
  plain('vtsls', TYPESCRIPT, ...STDIO),
  plain('pylsp', PYTHON),
  plain('jedi-language-server', PYTHON),
  plain('rust-analyzer', "the project's build scripts and procedural macros"),
  plain('gopls', "the project's Go toolchain and cgo settings"),
  plain('clangd', "the project's compile commands"),
  plain('ccls', "the project's compile commands"),
  plain('sourcekit-lsp', BUILD),
  plain('zls', BUILD),
  plain('jdtls', BUILD),
  plain('metals', BUILD),
  plain('kotlin-lsp', BUILD, ...STDIO),
  plain('csharp-ls', BUILD),
  plain('omnisharp', BUILD, '--languageserver'),
  plain('fsautocomplete', BUILD),
  plain('haskell-language-server', BUILD, '--lsp'),
  plain('ocamllsp', BUILD),
  plain('elixir-ls', BUILD),
  plain('clojure-lsp', BUILD),
  plain('ruby-lsp', "the project's Gemfile and add-ons"),
  plain('solargraph', "the project's Gemfile and plugins", 'stdio'),
  plain('phpactor', "the project's autoloader", 'language-server'),
  plain('terraform-ls', "the project's providers", 'serve'),
  plain('nixd', "the project's Nix expressions"),
  debug('gdb', '--interpreter=dap'),
  debug('lldb'),
  debug('lldb-dap'),
  debug('lldb-vscode'),
  debug('codelldb'),
  debug('dlv', 'dap'),
  debug('debugpy'),
  debug('debugpy-adapter'),
  debug('js-debug-adapter'),
  debug('netcoredbg', '--interpreter=vscode'),
  debug('rdbg'),
];

/** By program name, those that must not start before trust. */
export const GATED_SERVERS: ReadonlyMap<string, Server> = new Map(
  SERVERS.filter(({ loads }) => loads).map((each) => [each.program, each]),
);

export function findServer(nameOrProgram: string): Server | undefined {
  const typed = nameOrProgram.toLowerCase();
  return SERVERS.find(({ name, program }) => typed === name || typed === program);
}
