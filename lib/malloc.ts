// glibc keeps what each thread has freed for that thread's later use, which adds up to 15 MB. Other C libraries lack these calls.
import { cFunction } from './libc.ts';

const M_MMAP_THRESHOLD = -3;

const mallopt = cFunction('int mallopt(int, int)');
const trim = cFunction('int malloc_trim(size_t)');

/** Setting the default stops it from rising with the first large block. */
export function returnLargeBlocks(): void {
  ifThere(() => mallopt(M_MMAP_THRESHOLD, 128 * 1024));
}

/** It takes about a millisecond. */
export function returnFreePages(): void {
  ifThere(() => trim(0));
}

function ifThere(call: () => void): void {
  try {
    call();
  } catch {
    // There is nothing to tune.
  }
}
