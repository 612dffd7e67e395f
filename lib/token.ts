import fs from 'node:fs';

/** Straight from the kernel, since loading node:crypto would delay the agent's start. */
export function randomToken(): string {
  const [bytes, source] = [Buffer.alloc(16), fs.openSync('/dev/urandom', 'r')];
  try {
    if (fs.readSync(source, bytes) < bytes.length) throw new Error('/dev/urandom gave too little');
    return bytes.toString('hex');
  } finally {
    fs.closeSync(source);
  }
}
