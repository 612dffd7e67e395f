// A sign that no process of a session can shed, whatever it does to its parent and its environment. A hard resource limit
// is inherited and can only be lowered, and Linux has not enforced the one on file locks since 2.4. macOS has no such spare.
import { cFunction } from '../libc.ts';
import { childrenOf, readProc } from '../processes/table.ts';
import { namesIn, textOf } from '../stored/files.ts';

export const RLIMIT_LOCKS = 10;
export const BRAND = 0x746f7269;

export const prlimit = cFunction('int prlimit(int, int, void *, void *)');

/** Parents come before their children, so a child is either found or born with the brand. */
export function brandDescendants(pid: number = process.pid): void {
  if (process.platform !== 'linux') return;
  for (const thread of threadsOf(pid)) {
    for (const child of childrenOf(pid, thread)) {
      if (limitOf(child) > BRAND) prlimit(child, RLIMIT_LOCKS, new BigUint64Array(2).fill(BigInt(BRAND)), null);
      brandDescendants(child);
    }
  }
}

/** A lower limit counts too, unless the machine sets one of its own: then it may be a person's. */
export function isBranded(pid: number): boolean {
  const limit = limitOf(pid);
  return limit === BRAND || (limit < BRAND && !machineLimitsLocks());
}

function threadsOf(pid: number): string[] {
  try {
    return namesIn(`/proc/${pid}/task`);
  } catch {
    // It has just ended, or belongs to another user.
    return [];
  }
}

function limitOf(pid: number): number {
  return Number(/^Max file locks +\S+ +(\d+)/m.exec(readProc(pid, 'limits') ?? '')?.[1] ?? Infinity);
}

function machineLimitsLocks(): boolean {
  const files = ['limits.conf', ...namesIn('/etc/security/limits.d').map((name) => `limits.d/${name}`)];
  return limitOf(1) < Infinity || files.some((file) => /^[^#\n]*\slocks\s+\d/m.test(textOf(`/etc/security/${file}`)));
}
