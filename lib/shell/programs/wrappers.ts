// Programs that run another command.
import { guardVariable } from '../effects/environment.ts';
import { installedPath } from '../effects/places.ts';
import { judgeFolderCode } from '../effects/trust.ts';
import type { Invocation, Program } from '../invocation.ts';
import { childScope, runNested } from '../nested.ts';
import { list, Options } from '../options.ts';
import { fork } from '../scope.ts';
import { concat, literal, slice, unknown, type Value } from '../value.ts';

interface Wrapper {
  /** Its options. One named `c` or `call` holds shell code, and one named `chdir` a folder. */
  options?: string;
  /** Operands before the command. */
  skips?: number;
  /** It changes nothing about what the command may do, so a reader stays a reader. */
  neutral?: boolean;
  /** It runs the folder's own tools or settings. */
  local?: boolean;
  /** It drops most of the environment. */
  empties?: boolean;
  /** Its exit is not the command's. */
  hides?: boolean;
  /** It joins its operands and gives them to a shell. */
  joins?: boolean;
}

const NPX: Wrapper = { options: 'p|package= c|call= w|workspace= registry= cache= prefix= filter=', local: true };
const UV =
  'with= with-editable= with-requirements= p|python= from= extra= group= package= project= chdir|directory= env-file= index= index-url=';

/** By the words that start it. */
const WRAPPERS: Record<string, Wrapper> = {
  'builtin, nohup, busybox, toybox, noglob, nocorrect, unbuffer, chronic': { neutral: true },
  exec: { options: 'a=', neutral: true },
  time: { options: 'f|format= o|output=', neutral: true },
  'timeout, gtimeout': { options: 's|signal= k|kill-after=', skips: 1, neutral: true },
  nice: { options: 'n|adjustment=', neutral: true },
  ionice: { options: 'class= n|classdata= p|pid= c=', neutral: true },
  stdbuf: { options: 'i|input= o|output= e|error=', neutral: true },
  caffeinate: { options: 't= w=', neutral: true },
  shx: {},
  setsid: { hides: true },
  'taskset, chrt, chroot, faketime': { skips: 1 },
  flock: { options: 'w|timeout|wait= E|conflict-exit-code=', skips: 1 },
  'sudo, doas, pkexec, run0': {
    options: 'u|user= g|group= h|host= p|prompt= C= D|chdir= R= T= U= r|role= t|type=',
    empties: true,
  },
  'strace, ltrace': { options: 'e= o= p= s= u= E= P= a= b= I= O= S= X=' },
  'valgrind, proxychains, proxychains4, torsocks, fakeroot, firejail, eatmydata, arch, xcrun, prlimit, setpriv': {},
  'unshare, nsenter, systemd-run': { options: 't|target= u|unit= property=' },
  'xvfb-run': { options: 'n|server-num= s|server-args= f|auth-file= e|error-file=' },
  screen: { options: 'S= c= t=', hides: true },
  'railway run': {},
  'sandbox-exec': { options: 'f= n= p= D=' },
  sshpass: { options: 'p= f= d= P=' },
  watch: { options: 'n|interval= q|equexit= d|differences?', neutral: true, hides: true, joins: true },
  'entr, watchexec': { options: 'e|exts= w|watch= i|ignore=', hides: true, joins: true },
  'npx, npm exec, npm x, pnpx, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bunx, bun x': NPX,
  'uv run, uv tool run, uvx': { options: UV, local: true },
  'poetry run, pipenv run, pdm run, hatch run, rye run, pixi run, bundle exec, composer exec, corepack': {
    local: true,
  },
  'pipx run': { options: 'spec= python=' },
  'conda run, mamba run, micromamba run': { options: 'n|name= p|prefix= chdir|cwd=' },
  'asdf exec, rbenv exec, pyenv exec, volta run, op run, doppler run, infisical run': {},
  'direnv exec': { skips: 1, local: true },
  'rustup run, aws-vault exec': { skips: 1 },
  'dotenv, dotenvx run': { options: 'e|f|env-file= v=' },
};

const BY_WORDS = new Map(
  Object.entries(WRAPPERS).flatMap(([names, wrapper]) => names.split(', ').map((name) => [name, wrapper] as const)),
);
const FIRST_WORDS = new Set([...BY_WORDS.keys()].map((words) => words.split(' ', 1)[0]));

/** Looks through a wrapper, if the command is one. `args` are its arguments after any global options. */
export function lookThrough(run: Invocation, args: Value[]): boolean {
  if (!FIRST_WORDS.has(run.name)) return false;
  for (const length of [2, 1, 0]) {
    const wrapper = BY_WORDS.get([run.name, ...args.slice(0, length).map((arg) => arg.text)].join(' '));
    if (!wrapper) continue;
    unwrap(run, args.slice(length), wrapper);
    return true;
  }
  return false;
}

/** Packages whose programs have hazards of their own. */
const PACKAGE_TOOLS = new Set(
  list(`prisma drizzle-kit supabase sequelize sequelize-cli typeorm knex wrangler vercel netlify firebase cdk serverless
  sls sst rimraf lerna changeset vsce semantic-release release-it husky lefthook tori`),
);

/** `pnpm prisma …` runs a package's program when no script has that name. */
export function judgeImplicitRun(run: Invocation, args: Value[]): void {
  if (!/^(pnpm|yarn|bun)$/.test(run.name)) return;
  const words = args.slice(args[0]?.text === 'run' ? 1 : 0);
  if (PACKAGE_TOOLS.has(words[0]?.text ?? '')) run.absorb(() => runNested(run, words));
}

function unwrap(run: Invocation, args: Value[], wrapper: Wrapper): void {
  const options = new Options(args, wrapper.options ?? '', true);
  const folder = options.value('chdir');
  if (folder) run.moveTo(folder);
  if (wrapper.local) judgeFolderCode(run);
  if (wrapper.empties) run.detach().emptied = true;
  if (!wrapper.neutral) run.atLeast('exec');
  if (/^(time|strace|ltrace)$/.test(run.name)) for (const file of options.values('o')) run.change(file, 'overwrite');

  const words = options.operands.slice(wrapper.skips);
  if (words[0]?.text === '--') words.shift();
  const own = run.context.own && !wrapper.hides;
  const code = options.value('call') ?? (/^(-c|--command)$/.test(words[0]?.text ?? '') ? words[1] : undefined);
  if (code) return run.wrapScript(code, { own });
  if (wrapper.joins && !options.has('x', 'exec')) return run.wrapScript(concat(words, ' '), { own });
  if (words.length === 0 && run.name === 'exec') return run.is('read');
  if (words.length === 0 && options.has('s', 'i')) return runInput(run);
  // `npx vitest@2` runs `vitest`.
  if (words[0] && wrapper.local) words[0] = slice(words[0], 0, /(?<=.)@[^/]*$/.exec(words[0].text)?.index);
  withAssignments(run, words, own);
}

/** With no command it starts a shell, which runs its input. */
function runInput(run: Invocation): void {
  if (run.context.input) run.wrapScript(run.context.input, { input: undefined });
}

function withAssignments(run: Invocation, words: Value[], own = run.context.own): void {
  const count = words.findIndex((word) => !/^[^=/\s]*=/.test(word.text));
  const assignments = count < 0 ? words : words.slice(0, count);
  const scope = assignments.length > 0 ? fork(run.scope) : run.scope;
  for (const word of assignments) {
    const name = word.text.slice(0, word.text.indexOf('='));
    guardVariable(run, name);
    scope.variables.set(name, slice(word, name.length + 1));
  }
  run.wrap(words.slice(assignments.length), { scope, own });
}

const env: Program = (run) => {
  const options = run.options('i|ignore-environment u|unset= C|chdir= S|split-string= P= a|argv0=', true);
  const words = options.operands.filter((word, index) => index > 0 || word.text !== '-');
  const scope = run.detach();
  scope.emptied ||= options.has('i') || words.length < options.operands.length;
  for (const { text: name } of options.values('u')) {
    guardVariable(run, name);
    scope.variables.set(name, literal(''));
  }
  const folder = options.value('C');
  if (folder) run.moveTo(folder);
  if (options.has('P')) run.atLeast('exec');
  const split = options.value('S');
  if (split) return run.wrapScript(concat([split, literal(' "$@"')]), { scope: childScope(scope, words) });
  run.is('read');
  run.output = { ...unknown(), secret: 'the environment' };
  withAssignments(run, words);
};

const command: Program = (run) => {
  const options = run.options('', true);
  run.is('read');
  const [name] = options.operands;
  if (!options.has('v', 'V')) run.wrap(options.operands);
  else if (name) run.output = literal(installedPath(name.text, run.line.world));
};

/** `su -c code`, and others that take shell code in an option. */
const takesCode: Program = (run) => {
  const options = run.options('c|command|run= s|shell= u|user= g|group= p|packages=');
  const code = options.value('c');
  run.atLeast('exec');
  if (code) run.wrapScript(code);
  else if (options.dashes !== undefined) run.wrap(options.operands.slice(options.dashes));
  else if (run.name === 'script') run.wrap(run.options('', true).operands.slice(1));
  else runInput(run);
};

/** `mise exec node@20 -- command`, `nix develop -c command`. */
const afterMarker: Program = (run) => {
  if (!/^(exec|x|develop|shell|run)$/.test(run.args[0]?.text ?? '')) return;
  if (run.name === 'mise' && run.args[0]?.text === 'run') return;
  const marker = run.args.findIndex(({ text }) => /^(--|-c|--command)$/.test(text));
  const words = marker < 0 ? [] : run.args.slice(marker + 1);
  run.atLeast('exec');
  if (words.length === 1 && words[0]) run.wrapScript(words[0]);
  else run.wrap(words);
};

/** A terminal multiplexer runs its last operand, or types it into a shell. */
const multiplexer: Program = (run) => {
  const [verb] = run.options('L= S= f=', true).operands;
  if (!verb || !/^(new|new-session|new-window|neww|split-window|splitw|send|send-keys|run|run-shell)$/.test(verb.text))
    return;
  const { operands } = new Options(run.args.slice(run.args.indexOf(verb) + 1), 't= s= n= c= x= y= e= F=', true);
  const words = operands.filter(({ text }) => !list('Enter C-m C-c C-d Escape').includes(text));
  // Keys may be meant for any program, so only what they would do in a shell counts, not whether they parse.
  if (words.length > 0) run.absorbGuess(concat(words, ' '));
};

export const WRAPPER_PROGRAMS: Record<string, Program> = {
  env,
  command,
  'su runuser sg script nix-shell': takesCode,
  'mise nix devbox': afterMarker,
  'microk8s minikube k3s k0s'(run) {
    if (run.args[0]?.text === 'kubectl') run.wrap(run.args.filter(({ text }, at) => at !== 1 || text !== '--'));
  },
  tmux: multiplexer,
};
