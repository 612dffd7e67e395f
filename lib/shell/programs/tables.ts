// What the tables say about a command: hazards, subcommands that only read, and tools that run a folder's code.
import { judgeFolderCode } from '../effects/trust.ts';
import { HAZARD_IDS, HAZARDS, type HazardId } from '../hazards/index.ts';
import type { Invocation } from '../invocation.ts';
import { PatternTable } from '../pattern.ts';
import { texts } from '../value.ts';
import { findProgram, plainName } from './index.ts';
import { QUERIES, type Query } from './queries.ts';
import { couldBeOption } from './readers.ts';

let compiled: { hazards: PatternTable<HazardId>; queries: PatternTable<Query> } | undefined;

function tables(): NonNullable<typeof compiled> {
  return (compiled ??= {
    hazards: new PatternTable(
      HAZARD_IDS.flatMap((id) => (HAZARDS[id].commands ?? []).map((pattern) => [pattern, id] as const)),
      true,
    ),
    queries: new PatternTable(
      QUERIES.flatMap((query) => query.commands.map((pattern) => [pattern, query] as const)),
      false,
    ),
  });
}

export function isKnownProgram(name: string): boolean {
  return findProgram(name) !== undefined || tables().hazards.has(plainName(name)) || tables().queries.has(name);
}

export function applyTables(run: Invocation): void {
  const { hazards, queries } = tables();
  const name = plainName(run.name);
  if (!hazards.has(name) && !queries.has(name)) return;
  const args = run.step.ruleWords.slice(1);
  const [query] = couldBeOption(run.args) ? [] : queries.match(name, args);
  if (query) run.is(query.class);
  // A variable could make it print anything.
  if (query?.rooted && run.scope.variables.size === 0) run.output = { ...run.output, rooted: true };
  if (query?.source) run.step.sources.push(`${name} ${args[0] ?? ''}`.trim());

  const onlyHelps =
    /^(--help|help)$/.test(args[0] ?? '') ||
    (args.at(-1) === '--help' && args.slice(0, -1).every((arg) => !arg.startsWith('-')));
  for (const id of new Set(hazards.match(name, args.length < run.args.length ? withGlobals(run, args) : args))) {
    if (id !== 'untrusted-code' && !onlyHelps) run.flag(id, [run.name, ...args.slice(0, 3)].join(' ').slice(0, 80));
    else if (id === 'untrusted-code' && !query?.inert) judgeFolderCode(run, folderOf(run));
  }
}

/** Flags such as `--dry-run` count wherever they stand. */
function withGlobals(run: Invocation, args: string[]): string[] {
  const globals = texts(run.args.slice(0, run.args.length - args.length));
  const joined = globals.map((word, at) =>
    globals[at + 1]?.startsWith('-') === false ? `${word}=${globals[at + 1]}` : word,
  );
  return [...args, ...joined.filter((word) => word.startsWith('--'))];
}

/** The folder whose files a build tool loads. */
function folderOf(run: Invocation): string | undefined {
  const options = run.options('C|directory= prefix= cwd= dir= manifest-path= project-dir=');
  const [folder] = options.values('C', 'prefix', 'cwd', 'dir', 'manifest-path', 'project-dir');
  return folder && run.step.cwd === run.scope.cwd && run.step.ruleWords.includes(folder.text)
    ? run.path(folder)
    : run.scope.cwd;
}
