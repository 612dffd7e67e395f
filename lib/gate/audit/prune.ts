// Drops the log's oldest lines. It first logs the hash at which it cuts, so that the chain still starts somewhere known.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { count } from '../../cli/output.ts';
import { readHead, writeHead } from './head.ts';
import { auditFile, chain, cutEntry, splitLine } from './line.ts';
import { withAuditLock } from './lock.ts';
import { auditLines } from './read.ts';
import { audit } from './write.ts';

interface Cut {
  bytes: number;
  lines: number;
  /** How many of them did not follow from the line before. */
  breaks: number;
  hash: string;
}

export async function pruneAudit(before: number, scratch: string): Promise<void> {
  const found = fs.statSync(auditFile(), { throwIfNoEntry: false });
  const cut = found && (await findCut(before));
  if (!cut) return;
  const broken = cut.breaks > 0 ? ` Their chain was broken in ${count(cut.breaks, 'place')}.` : '';
  await audit(cutEntry(cut.hash, `${count(cut.lines, 'line')} had passed history.auditDays.${broken}`));

  // Sessions go on writing during the long copy, and wait only for what they added meanwhile.
  const draft = path.join(scratch, 'audit.log');
  try {
    await pipeline(
      fs.createReadStream(auditFile(), { start: cut.bytes }),
      fs.createWriteStream(draft, { mode: 0o600, flush: true }),
    );
    await withAuditLock(() => {
      if (fs.statSync(auditFile()).ino !== found.ino) return;
      fs.appendFileSync(draft, bytesFrom(cut.bytes + fs.statSync(draft).size));
      const { hash, size } = readHead();
      fs.renameSync(draft, auditFile());
      writeHead({ hash, size: size - cut.bytes });
    });
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** After the last old line that no recent one precedes. A line dated in the future counts as neither. */
async function findCut(before: number): Promise<Cut | undefined> {
  let cut: Cut | undefined;
  let seen: Cut = { bytes: 0, lines: 0, breaks: 0, hash: '' };
  // A character a byte, so that a damaged line cannot shift the count.
  for await (const batch of auditLines(false, 'latin1')) {
    for (const line of batch) {
      const time = Date.parse(line.slice(0, line.indexOf(' ')));
      if (time >= before && time <= Date.now()) return cut;
      const { body, hash } = splitLine(Buffer.from(line, 'latin1').toString());
      const breaks = seen.breaks + Number(seen.lines > 0 && chain(seen.hash, body) !== hash);
      seen = { bytes: seen.bytes + line.length + 1, lines: seen.lines + 1, breaks, hash };
      if (time < before) cut = seen;
    }
  }
  return cut;
}

function bytesFrom(start: number): Buffer {
  const log = fs.openSync(auditFile(), 'r');
  try {
    const bytes = Buffer.alloc(fs.fstatSync(log).size - start);
    return bytes.subarray(0, fs.readSync(log, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(log);
  }
}
