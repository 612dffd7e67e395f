import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { readHead } from './head.ts';
import { auditFile, chain, splitLine } from './line.ts';

const POLL_MS = 200;

/** The log's lines, a batch at a time. With `follow` it goes on as lines are added. */
export async function* auditLines(follow: boolean): AsyncGenerator<string[]> {
  let [start, rest] = [0, ''];
  do {
    const size = fs.statSync(auditFile(), { throwIfNoEntry: false })?.size ?? 0;
    if (size < start) [start, rest] = [0, ''];
    if (size > start) {
      for await (const chunk of fs.createReadStream(auditFile(), { start, end: size - 1, encoding: 'utf8' })) {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop() ?? '';
        yield lines;
      }
      start = size;
    }
  } while (follow && (await setTimeout(POLL_MS, true)));
  if (rest) yield [rest];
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
  for await (const batch of auditLines(false)) {
    for (const { body, hash } of batch.map(splitLine)) {
      line++;
      if (chain(previous, body) !== hash)
        problems.push({ line, problem: 'it was changed or added, or a line before it was removed' });
      reachedHead ||= hash === head.hash;
      previous = hash;
    }
  }
  if (!reachedHead) problems.push({ line: line + 1, problem: 'lines were removed from the end' });
  return { ok: problems.length === 0, lines: line, problems };
}
