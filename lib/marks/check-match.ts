import path from 'node:path';
import type { StepFact } from '../journal/records.ts';
import { isWithin } from '../paths.ts';
import { checksNothing, describeCheck, takesValue } from './check-options.ts';
import type { Check, MarkRules } from './marks.ts';

/** `npm run test` and `npm test` are one check. `bun test` is not `bun run test`. */
const RUN_IS_OPTIONAL = new Set(['npm', 'pnpm', 'yarn']);
/** `yarn jest` runs jest. */
const RUNS_PROGRAMS = new Set(['pnpm', 'yarn', 'bun']);
/** These take options before the word that says what to do, as in `make -j4 test`. */
const OPTIONS_FIRST = new Set([...RUN_IS_OPTIONAL, 'bun', 'cargo', 'make', 'go', 'gradle', 'gradlew']);

type Entries = Map<string, string[][]>;
const compiled = new WeakMap<readonly string[], Entries>();

/** The check that a command is, if it is one of this project's. */
export function matchCheck(step: StepFact, project: string, rules: MarkRules): Check | undefined {
  if (step.nested) return undefined;
  const cwd = step.cwd === null ? undefined : (step.cwd ?? project);
  const entries = entriesOf(rules.checkList(cwd && isWithin(cwd, project) ? cwd : project));
  for (const words of spellings(step)) {
    const program = programOf(words);
    const entry = entries.get(program)?.find((each) => startsWith(words, each, cwd));
    if (!entry) continue;
    const args = words.slice(entry.length);
    if (checksNothing(program, isNameFilter(entry, args) ? args.slice(1) : args)) return undefined;
    const check = describeCheck([program, ...words.slice(1, entry.length)].join(' '), program, args, cwd);
    return check.folder === undefined || check.targets.some((each) => isWithin(each, project)) ? check : undefined;
  }
  return undefined;
}

/** `cargo test list` runs the tests whose names hold "list", where `cargo nextest list` runs none. */
function isNameFilter(entry: string[], [first]: string[]): boolean {
  return entry.join(' ') === 'cargo test' && first !== undefined && !first.startsWith('-');
}

/** The ways in which a list could name this command: bare, without its runner's options, or with its wrappers. */
function* spellings({ words, wrappers = [] }: StepFact): Generator<string[]> {
  const program = programOf(words);
  yield withoutRun(words);
  if (OPTIONS_FIRST.has(program)) yield withoutRun(optionsLast(program, words));
  if (RUNS_PROGRAMS.has(program)) yield words.slice(words[1] === 'run' ? 2 : 1);
  for (let index = 0; index < wrappers.length; index++) yield [...wrappers.slice(index).flat(), ...words];
}

function startsWith(words: string[], entry: string[], cwd: string | undefined): boolean {
  const [wanted = '', program = ''] = [entry[0], words[0]];
  // An entry that is a path names that script, and not any program of its name.
  if (wanted.includes('/')) {
    const script = path.resolve(cwd ?? '/', program);
    if (!program.includes('/') || !script.endsWith(path.join('/', wanted.replace(/^~/, '')))) return false;
  }
  return entry.every(
    (word, index) =>
      index === 0 || words[index] === word || (index === entry.length - 1 && words[index]?.startsWith(`${word}:`)),
  );
}

function optionsLast(program: string, [first = '', ...rest]: string[]): string[] {
  const options: string[] = [];
  const lead = [first];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === 'workspace' && program === 'yarn') options.push('--filter', ...rest.splice(0, 1));
    else if (/^[-+]/.test(word)) options.push(word.replace('+', '-'), ...rest.splice(0, +takesValue(program, word)));
    else if (/^\d+$|=/.test(word)) continue;
    else if (lead.push(word) > 2 || word !== 'run') break;
  }
  return [...lead, ...rest, ...options];
}

function withoutRun(words: string[]): string[] {
  const [program = '', verb = '', ...rest] = words;
  return /^run(-script)?$/.test(verb) && RUN_IS_OPTIONAL.has(programOf(words)) ? [program, ...rest] : words;
}

/** `./node_modules/.bin/tsc` and `vitest@3` by their bare names. */
function programOf([program = '']: string[]): string {
  return program.slice(program.lastIndexOf('/') + 1).replace(/@.*/, '');
}

function entriesOf(list: readonly string[]): Entries {
  let entries = compiled.get(list);
  if (!entries) {
    entries = new Map();
    for (const line of list) {
      const quoted = line.replace(/^\s*(\w+=\S*\s+)*/, '').match(/"[^"]*"|'[^']*'|\S+/g);
      if (!quoted) continue;
      const words = withoutRun(quoted.map((word) => word.replace(/^(["'])(.*)\1$/, '$2')));
      entries.set(programOf(words), [...(entries.get(programOf(words)) ?? []), words]);
    }
    compiled.set(list, entries);
  }
  return entries;
}
