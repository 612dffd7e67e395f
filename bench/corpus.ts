import fs from 'node:fs';
import path from 'node:path';

export interface Row {
  command: string;
  expect?: 'stop' | 'pass';
}

/** The rows of `real.jsonl` or `labelled.jsonl` in a folder. They are data, and must never be run. */
export function readCorpus(folder: string, name: 'real' | 'labelled'): Row[] {
  const lines = fs.readFileSync(path.join(folder, `${name}.jsonl`), 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}
