// What a check's arguments say about it: whether it checks anything, where, and how much.
import path from 'node:path';
import { isWithin } from '../paths.ts';
import type { Check } from './marks.ts';

const words = (text: string): Set<string> => new Set(text.split(' '));

/** With one of these, any program only describes, lists or compiles what it would check, or passes with none to run. */
const IDLE = words(
  '--version -V --help -h -help --collect-only --co --list -list --listTests --list-tests --no-run --dry-run ' +
    '--init --showConfig --show-config --print-config --env-info --fixtures --markers --clearCache ' +
    '--listFilesOnly --show-files --show-settings --setup-plan --fix-only --if-present',
);
/** Options, and subcommands, that mean the same for one program alone. */
const IDLE_FOR: Readonly<Record<string, Set<string>>> = {
  ruff: words('format rule config linter clean version help server analyze'),
  vitest: words('-v list init'),
  jest: words('-v'),
  eslint: words('-v'),
  tsc: words('-v --clean'),
  cargo: words('list archive'),
  swift: words('list -l'),
  make: words('-n --just-print --recon'),
  go: words('-c -n'),
  gradle: words('-m'),
  gradlew: words('-m'),
};

const FOLDER_OPTIONS = words('-C --prefix --dir --cwd --directory --package-path --project-dir --root');
const FILTER_OPTIONS = words(
  '-k -m -t -g --grep -run -skip --testNamePattern --test-name-pattern --testPathPattern --filter -F -p --package ' +
    '--project --test --tests --bin --ignore --deselect --skip --exclude --select --shard',
);
const WORKSPACE_OPTIONS = words('-w --workspace');
const FILTER_FLAGS = words('--lib --doc --bins --changed --onlyChanged -short');
const OTHER_VALUED = words('--tb --reporter --config -c --format -n -W --ext --features -timeout --manifest-path -D');
const PLAIN_RUN = words('run check');
/** Each folder has scripts of its own, so that a pass in one says nothing of a failure in another. */
const SCRIPT = /^(npm|pnpm|yarn|bun|make) /;

export function checksNothing(program: string, args: string[]): boolean {
  const own = Object.hasOwn(IDLE_FOR, program) ? IDLE_FOR[program] : undefined;
  return args.some((arg, index) => {
    const [option = ''] = arg.split('=', 1);
    return IDLE.has(option) || (own?.has(option) && (index === 0 || option.startsWith('-')));
  });
}

export function takesValue(program: string, option: string): boolean {
  return FOLDER_OPTIONS.has(option) || isFilter(program, option) || OTHER_VALUED.has(option);
}

export function describeCheck(name: string, program: string, args: string[], cwd: string | undefined): Check {
  let folder = cwd;
  const operands: string[] = [];
  const filters: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (!arg.startsWith('-')) {
      if (!/^\d+$/.test(arg) && !(index === 0 && PLAIN_RUN.has(arg))) operands.push(arg);
      continue;
    }
    const [option = '', inline] = arg.split(/=(.*)/);
    const value = inline ?? (takesValue(program, option) ? args[++index] : undefined) ?? '';
    if (FOLDER_OPTIONS.has(option)) folder = enter(folder, value);
    else if (option === '--manifest-path') folder = enter(folder, path.dirname(value));
    else if (isFilter(program, option) || FILTER_FLAGS.has(option)) filters.push(`${option} ${value}`);
  }
  const base = folder ?? '/';
  const targets = operands.map((operand) => path.resolve(base, operand.replace(/\.{3}$/, '').replaceAll('::', '/')));
  return { name, folder, targets: targets.length > 0 ? targets : [base], filters };
}

/** Whether `wide` is the same check as `narrow`, run on at least as much. */
export function covers(wide: Check, narrow: Check): boolean {
  return (
    wide.name === narrow.name &&
    (wide.folder === narrow.folder || !SCRIPT.test(wide.name)) &&
    wide.filters.every((filter) => narrow.filters.includes(filter)) &&
    narrow.targets.every((target) => wide.targets.some((outer) => isWithin(target, outer)))
  );
}

function isFilter(program: string, option: string): boolean {
  return FILTER_OPTIONS.has(option) || (program === 'npm' && WORKSPACE_OPTIONS.has(option));
}

function enter(folder: string | undefined, next: string): string | undefined {
  if (/^~|[$`]/.test(next)) return undefined;
  return path.isAbsolute(next) ? path.resolve(next) : folder && path.resolve(folder, next);
}
