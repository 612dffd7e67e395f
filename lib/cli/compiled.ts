// Runs a bundle from V8's compiled form of it, which takes a fraction of the time that compiling does.
import fs from 'node:fs';
import { isatty } from 'node:tty';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { packageFile } from '../package-root.ts';

const SUM_BYTES = 4;

export function runCompiled(name: string): void {
  const file = packageFile(`dist/${name}.cjs`);
  // A run on a terminal uses other code than one without.
  const cache = packageFile(`dist/${name}.${process.arch}-${process.version}-${isatty(1) ? 'tty' : 'pipe'}.cache`);
  const cachedData = load(cache);
  // The bundler has wrapped the code in a function, and kept it to ASCII, which is quicker to read.
  const script = new Script(fs.readFileSync(file, 'latin1'), { filename: file, cachedData });
  // It holds the functions that have run, so it is saved after a whole session, which sets the title, and not after --help.
  const { title } = process;
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => process.title !== title && save(cache, script));
  script.runInThisContext()(require, file);
}

/** V8 does not check these bytes, and crashes on damaged ones. So they end with their checksum. */
function load(cache: string): Buffer | undefined {
  try {
    const bytes = fs.readFileSync(cache);
    const data = bytes.subarray(0, -SUM_BYTES);
    return sumOf(data).equals(bytes.subarray(-SUM_BYTES)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function sumOf(data: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(data)).buffer);
}

function save(cache: string, script: Script): void {
  try {
    const draft = `${cache}.${process.pid}`;
    try {
      const data = script.createCachedData();
      fs.writeFileSync(draft, Buffer.concat([data, sumOf(data)]), { flush: true });
      fs.renameSync(draft, cache);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  } catch {
    // tori is installed where this user cannot write, and starts a little more slowly.
  }
}
