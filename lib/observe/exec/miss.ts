// Most execs are misses in a search through PATH. They are told by two system calls, with next to no JavaScript.
import { addressOf, cFunction, errno } from '../../libc.ts';
import { ENOENT, PAGE } from './kernel.ts';

const [SLASH, NAME_AT, LONGEST] = [0x2f, 32, 256];
/** How the names in /proc and /dev start, which may mean something else to another process. */
const [PROC, DEV] = [Buffer.from('/pro').readUInt32LE(), Buffer.from('/dev').readUInt32LE()];

const readOther = cFunction(
  'long process_vm_readv(int, uintptr_t, unsigned long, uintptr_t, unsigned long, unsigned long)',
);
const access = cFunction('int access(uintptr_t, int)');

/** The process's own root, and after it the name. */
const lookup = Buffer.allocUnsafeSlow(NAME_AT + LONGEST);
const fields = new DataView(lookup.buffer);
const vectors = new Uint32Array(new ArrayBuffer(32));
let [lookupAt, vectorsAt, rootOf] = [0, 0, 0];

/** False where it is not sure. */
export function isMiss(pid: number, name: number): boolean {
  if (lookupAt === 0) {
    [lookupAt, vectorsAt] = [Number(addressOf(lookup)), Number(addressOf(vectors))];
    new BigUint64Array(vectors.buffer).set([BigInt(lookupAt + NAME_AT), BigInt(LONGEST)]);
  }
  vectors[4] = name;
  vectors[5] = name / 2 ** 32;
  vectors[6] = Math.min(LONGEST, PAGE - (name % PAGE));
  const length = readOther(pid, vectorsAt, 1, vectorsAt + 16, 1, 0);
  const start = fields.getUint32(NAME_AT, true);
  if (lookup[NAME_AT] !== SLASH || start === PROC || start === DEV) return false;
  let end = 0;
  while (end < length && lookup[NAME_AT + end] !== 0) end++;
  if (end >= length) return false;
  if (rootOf !== pid) lookup.write(`/proc/${(rootOf = pid)}/root`.padStart(NAME_AT, '/'), 'latin1');
  return access(lookupAt, 0) < 0 && errno() === ENOENT;
}
