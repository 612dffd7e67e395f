import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { FileView, Step } from '../shell/facts.ts';
import type { Call } from '../session/events.ts';

const SEARCHERS = new Set(['rg', 'grep', 'egrep', 'fgrep', 'ggrep', 'ugrep', 'ag', 'ack']);
/** `path:12:text` or `path:text`. `path:12` alone is a count, which shows nothing of the file. */
const MATCH = /^([^\s:][^\n:]{0,1023}):(?!\d+$)/gm;
/** Each distinct start of a line costs a look at the disk. */
const MOST_LOOKUPS = 5000;

/** The existing files from which a search tool, or a search in a command line, printed a match. */
export function matchedFiles(call: Call, steps: Step[], output: string, files: FileView): string[] {
  const folders = [...new Set(searchedFrom(call, steps))].map((folder) => files.real(folder));
  if (folders.length === 0) return [];
  const tried = new Set<string>();
  const matched = new Set<string>();
  for (const [, name = ''] of (output.includes('\x1b') ? stripVTControlCharacters(output) : output).matchAll(MATCH)) {
    // A search of one file starts its lines with their numbers.
    if (tried.has(name) || /^\d+(-|$)(?!\S*\.\w+$)/.test(name)) continue;
    if (tried.add(name).size > MOST_LOOKUPS) break;
    const file = folders.map((folder) => path.resolve(folder, name)).find((each) => isMatchable(each, files));
    if (file) matched.add(file);
  }
  return [...matched];
}

function isMatchable(file: string, files: FileView): boolean {
  const kind = files.kind(file);
  return kind === 'file' || kind === 'link';
}

/** The folders to which the printed paths may be relative. */
function searchedFrom(call: Call, steps: Step[]): string[] {
  if (call.tool === 'search') return [call.cwd, ...(call.files ?? []).map((use) => use.path)];
  return steps.filter(isSearch).map((step) => step.cwd ?? call.cwd);
}

/** A `grep` that only filters another command's output, as in `tsc | grep error`, opens no file. */
function isSearch({ words: [program = '', ...args], wrappers }: Step): boolean {
  const name = path.basename(program);
  if (name === 'git') return args.includes('grep');
  if (!SEARCHERS.has(name)) return false;
  if (!name.endsWith('grep') || wrappers.length > 0) return true;
  const operands = args.filter((arg) => !/^(-|\d+$)/.test(arg));
  return operands.length > 1 || args.some((arg) => /^(-[a-zA-Z]*[rR]|--(dereference-)?recursive$)/.test(arg));
}
