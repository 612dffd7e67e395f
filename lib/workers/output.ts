// A worker's output. It is redacted before it reaches the disk, and made visible when it is read.
import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { REDACTED } from '../secrets/shapes.ts';
import { visibleLines } from '../terminal/sanitise.ts';
import { isActive, readWorker, workerPath } from './record.ts';

/** The log and the one before it are each kept to about this size. */
const LARGEST_LOG = 8 * 2 ** 20;
const LONGEST_LINE = 2 ** 20;
const TAIL = 2000;
const POLL_MS = 150;
const KEY_LINES = 120;
const KEY_EDGE = /-----(BEGIN|END) [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;

const logFile = (id: string): string => workerPath(id, 'output.log');

export class OutputLog {
  /** When anything was last printed. */
  heard: number = Date.now();
  /** The end of what was stored. */
  tail = '';
  private size = 0;

  constructor(
    private readonly id: string,
    private readonly redact: (text: string) => string,
  ) {}

  /** Stores whole lines only, so that a secret cut between two writes is still found. */
  async capture(stream: Readable): Promise<void> {
    const hideKeys = keyFilter();
    let rest = '';
    let skipping = false;
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      this.heard = Date.now();
      const start = skipping ? chunk.indexOf('\n') + 1 : 0;
      if (skipping && start === 0) return;
      skipping = false;
      const end = Math.max(start, chunk.lastIndexOf('\n') + 1);
      if (end > start) this.write(hideKeys(rest + chunk.slice(start, end)));
      rest = (end > start ? '' : rest) + chunk.slice(end);
      if (rest.length <= LONGEST_LINE) return;
      this.write('[a line of more than 1 MB is left out]\n');
      [rest, skipping] = ['', true];
    });
    await finished(stream).catch(() => {});
    if (rest) this.write(hideKeys(`${rest}\n`));
  }

  write(lines: string): void {
    // Colour in the middle of a secret would hide it from the search.
    const text = this.redact(stripVTControlCharacters(lines).replaceAll('\r\n', '\n'));
    this.tail = (this.tail + text).slice(-TAIL);
    try {
      if (this.size > LARGEST_LOG) fs.renameSync(logFile(this.id), `${logFile(this.id)}.1`);
      this.size = (this.size > LARGEST_LOG ? 0 : this.size) + Buffer.byteLength(text);
      fs.appendFileSync(logFile(this.id), text, { mode: 0o600 });
    } catch {
      // On a full disk the session reports that it cannot record. The agent must not block on its output meanwhile.
    }
  }
}

/** What a worker has printed, safe for a terminal. With `follow` it goes on until the worker ends. */
export async function* workerOutput(id: string, follow: boolean): AsyncGenerator<string> {
  const opened = new Set<string>();
  const decoder = new StringDecoder();
  let log: number | undefined;
  for (;;) {
    const worker = readWorker(id);
    const next = openNext(id, opened);
    // An open descriptor reads on from where it was, also once its log has been moved aside.
    if (log !== undefined) yield visibleLines(decoder.write(fs.readFileSync(log)).replaceAll('\t', '    '));
    const isOver = next === undefined && !(follow && worker && isActive(worker));
    if (log !== undefined && (isOver || next !== undefined)) fs.closeSync(log);
    if (isOver) return;
    if (next === undefined) await setTimeout(POLL_MS);
    log = next ?? log;
  }
}

/** Opens the oldest log that has not been opened yet. */
function openNext(id: string, opened: Set<string>): number | undefined {
  for (const file of [`${logFile(id)}.1`, logFile(id)]) {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    if (!stats || opened.has(identity)) continue;
    opened.add(identity);
    return fs.openSync(file, 'r');
  }
  return undefined;
}

/** A private key spans lines, which may come in separate writes. A header with no footer hides a key's worth of them. */
function keyFilter(): (lines: string) => string {
  let left = 0;
  return (lines) => {
    if (left === 0 && !lines.includes('PRIVATE KEY')) return lines;
    return lines.replace(/[^\n]*\n/g, (line) => {
      const [edge, wasInside] = [[...line.matchAll(KEY_EDGE)].at(-1), left > 0];
      left = edge ? (edge[1] === 'BEGIN' ? KEY_LINES : 0) : Math.max(0, left - 1);
      if (wasInside) return '';
      return edge?.[1] === 'BEGIN' ? `${line.slice(0, edge.index)}${REDACTED}\n` : line;
    });
  };
}
