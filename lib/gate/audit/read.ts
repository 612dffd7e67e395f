import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { readHead } from './head.ts';
import { auditFile, chain, cutAt, splitLine } from './line.ts';

const POLL_MS = 200;
const BROKEN = 'it was changed or added, or a line before it was removed';

/** The log's lines, a batch at a time. With `follow` it goes on as lines are added. */
export async function* auditLines(follow: boolean, encoding: BufferEncoding = 'utf8'): AsyncGenerator<string[]> {
  let [start, rest, last, inode] = [0, '', '', 0];
  do {
    const { size = 0, ino = 0 } = fs.statSync(auditFile(), { throwIfNoEntry: false }) ?? {};
    if (size < start || (start > 0 && ino !== inode)) [start, rest] = [size && offsetAfter(last), ''];
    inode = ino;
    if (size > start) {
      for await (const chunk of fs.createReadStream(auditFile(), { start, end: size - 1, encoding })) {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop() ?? '';
        last = lines.at(-1) ?? last;
        yield lines;
      }
      start = size;
    }
  } while (follow && (await setTimeout(POLL_MS, true)));
  if (rest) yield [rest];
}

/** Where to go on in a log that has been pruned or replaced. */
function offsetAfter(line: string): number {
  const bytes = Buffer.from(`${line}\n`);
  const at = line ? fs.readFileSync(auditFile()).lastIndexOf(bytes) : -1;
  return at < 0 ? 0 : at + bytes.length;
}

export interface Verification {
  ok: boolean;
  lines: number;
  problems: { line: number; problem: string }[];
}

/** Finds lines that were changed, added or removed, also at the end. */
export async function verifyAudit(): Promise<Verification> {
  // Read first: sessions may add lines meanwhile, and the head must then be one of those that are checked.
  const head = readHead();
  const problems: Verification['problems'] = [];
  let [previous, line, reachedHead] = ['', 0, head.size === 0];
  let first: ReturnType<typeof splitLine> | undefined;
  const starts = [''];
  for await (const batch of auditLines(false)) {
    for (const text of batch) {
      const { body, hash } = splitLine(text);
      line++;
      if (!first) first = { body, hash };
      else if (chain(previous, body) !== hash) problems.push({ line, problem: BROKEN });
      const cut = cutAt(text);
      if (cut) starts.push(cut);
      reachedHead ||= hash === head.hash;
      previous = hash;
    }
  }
  if (first && !starts.some((start) => chain(start, first.body) === first.hash))
    problems.unshift({ line: 1, problem: BROKEN });
  if (!reachedHead) problems.push({ line: line + 1, problem: 'lines were removed from the end' });
  return { ok: problems.length === 0, lines: line, problems };
}
