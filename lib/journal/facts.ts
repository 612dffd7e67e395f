// What the journal keeps of a call: facts that the marks are derived from later, and that only this moment knows.
import path from 'node:path';
import { matchedFiles } from './matches.ts';
import type { CallRecord, FileFact, ResultRecord, StepFact } from './records.ts';
import { isWithin } from '../paths.ts';
import type { Facts, FileView, Step } from '../shell/facts.ts';
import type { Call, FileUse, Outcome } from '../session/events.ts';

export interface FactSource {
  /** The top of the working tree, with links followed. */
  project: string;
  files: FileView;
  redactWords(words: string[]): string[];
  holdsToken(path: string): boolean;
  isIgnored(path: string): boolean;
}

export type CallFacts = Pick<CallRecord, 'files' | 'named' | 'moves' | 'tokens' | 'links' | 'steps'>;
export type ResultFacts = Pick<ResultRecord, 'matched' | 'named'>;

const MOST_WORDS = 40;
const LONGEST_WORD = 200;

/** To be taken before the call runs. */
export function callFacts(call: Call, facts: Facts, source: FactSource): CallFacts {
  const steps = stepsOf(call, facts);
  const named = namedFiles(steps, source.files);
  const paths = [...named, ...(call.files ?? []).flatMap((use) => (use.from ? [use.path, use.from] : use.path))];
  const links = paths
    .map((file): [string, string] => [file, source.files.real(file)])
    .filter(([file, real]) => file !== real);
  return {
    files: unlessEmpty((call.files ?? []).map((use) => fileFact(use, source))),
    named: unlessEmpty(named),
    moves: unlessEmpty(steps.flatMap((step) => step.moves ?? [])),
    tokens: unlessEmpty(paths.filter((file) => source.holdsToken(file))),
    links: links.length > 0 ? Object.fromEntries(links) : undefined,
    steps: unlessEmpty(steps.map((step) => stepFact(step, source))),
  };
}

/** To be taken when the call has ended. `before` is what `callFacts` gave for it. */
export function resultFacts(
  call: Call,
  facts: Facts,
  before: CallFacts,
  outcome: Outcome,
  { files }: FactSource,
): ResultFacts {
  if (outcome.status === 'rejected') return {};
  const steps = stepsOf(call, facts);
  const known = new Set(before.named);
  const writers = steps.filter(mayWrite);
  return {
    matched: unlessEmpty(matchedFiles(call, steps, outcome.output ?? '', files)),
    named: unlessEmpty(namedFiles(writers, files).filter((file) => !known.has(file))),
  };
}

/** Of the paths that a prompt attaches, those that are files, and where any links among them lead. */
export function mentionedFiles(mentions: string[], { files }: FactSource): string[] | undefined {
  const found = mentions.filter((file) => isFile(file, files));
  const real = found.map((file) => path.join(files.real(path.dirname(file)), path.basename(file)));
  return unlessEmpty([...new Set([...real, ...found.map((file) => files.real(file))])]);
}

function stepsOf(call: Call, facts: Facts): Step[] {
  return call.tool === 'shell' ? facts.steps : [];
}

function namedFiles(steps: Step[], files: FileView): string[] {
  const paths = new Set(steps.flatMap((step) => step.named.map((each) => each.path)));
  return [...paths].filter((file) => isFile(file, files));
}

function isFile(file: string, files: FileView): boolean {
  const kind = files.kind(file);
  const target = kind === 'link' ? files.kind(files.real(file)) : kind;
  // Password managers serve `.env` through a named pipe.
  return target === 'file' || (target === 'other' && !isWithin(file, '/dev'));
}

function fileFact(use: FileUse, { project, files, isIgnored }: FactSource): FileFact {
  const fact = { ...use, existed: isFile(use.path, files) };
  if (use.action === 'read' || use.action === 'list') return fact;
  // Moving code into an ignored folder changes the code.
  const ends = [use.path, use.from ?? use.path].map((file) => files.real(file));
  return ends.every((file) => isWithin(file, project) && isIgnored(file)) ? { ...fact, ignored: true } : fact;
}

function stepFact(step: Step, source: FactSource): StepFact {
  const cwd = step.cwd === undefined ? null : source.files.real(step.cwd);
  return {
    words: storedWords(step.words, source),
    wrappers: unlessEmpty(step.wrappers.map((words) => storedWords(words, source))),
    cwd: cwd === source.project ? undefined : cwd,
    nested: (cwd !== null && inNestedRepository(cwd, source)) || undefined,
    writes: mayWrite(step) || undefined,
    exit: step.exit,
  };
}

function mayWrite(step: Step): boolean {
  return step.class !== 'read';
}

function storedWords(words: string[], source: FactSource): string[] {
  return source
    .redactWords(words)
    .slice(0, MOST_WORDS)
    .map((word) => (word.length > LONGEST_WORD || word.includes('\n') ? '…' : word));
}

/** A clone, or an ignored worktree, inside the project's repository. A submodule is part of the project. */
function inNestedRepository(cwd: string, { project, files, isIgnored }: FactSource): boolean {
  for (let folder = cwd; folder !== project && isWithin(folder, project); folder = path.dirname(folder)) {
    const kind = files.kind(path.join(folder, '.git'));
    if (kind === 'folder' || (kind && isIgnored(folder))) return files.kind(path.join(project, '.git')) !== undefined;
  }
  return false;
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
