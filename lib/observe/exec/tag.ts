// Says which call a process belongs to. The soft limit beside the brand is inherited too, by orphans as well, and is
// read with one system call. A process that has shed its tag is placed by its ancestors.
import { BRAND, prlimit, RLIMIT_LOCKS } from '../../runs/brand.ts';

const MOST_TAGS = 2 ** 24;
const limits = new Uint32Array(4);

/** `tag` counts from 1. */
export function setTag(pid: number, tag: number): void {
  if (tag < MOST_TAGS) prlimit(pid, RLIMIT_LOCKS, Uint32Array.of(BRAND - tag, 0, BRAND, 0), null);
}

export function tagOf(pid: number): number | undefined {
  if (prlimit(pid, RLIMIT_LOCKS, null, limits) < 0 || limits[1] !== 0) return undefined;
  const tag = BRAND - (limits[0] ?? 0);
  return tag > 0 && tag < MOST_TAGS ? tag : undefined;
}
