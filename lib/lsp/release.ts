import { messageOf, ToriError } from '../errors.ts';
import { sha256 } from '../hash.ts';

const MAX_MB = 512;
const PATIENCE_MS = 600_000;

/** A release's bytes. They stay in memory until they have matched the hash, so nothing unchecked is ever on disk. */
export async function fetchRelease({ url, sha256: expected }: { url: string; sha256: string }): Promise<Buffer> {
  if (!/^[0-9a-f]{64}$/i.test(expected)) throw new ToriError(`A sha256 is 64 hex digits, and "${expected}" is not.`, 2);
  const bytes = await download(url).catch((error: Error) => {
    throw new ToriError(`Nothing was installed: ${url} could not be fetched (${messageOf(error.cause ?? error)}).`);
  });
  const actual = sha256(bytes);
  if (actual === expected.toLowerCase()) return bytes;
  throw new ToriError(
    `Nothing was installed: ${url} is not the pinned release.\n  expected sha256 ${expected}\n  found           ${actual}`,
  );
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body) {
    size += chunk.length;
    if (size > MAX_MB * 2 ** 20) throw new Error(`it is larger than the limit of ${MAX_MB} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
