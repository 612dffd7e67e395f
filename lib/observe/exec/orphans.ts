import { cFunction } from '../../libc.ts';
import { childrenOf, readProc } from '../../processes/table.ts';
import { tagOf } from './tag.ts';

const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;

const prctl = cFunction('int prctl(int, unsigned long, unsigned long, unsigned long, unsigned long)');
const waitpid = cFunction('int waitpid(int, void *, int)');

/**
 * Keeps tori an ancestor of what a command leaves in the background, as some kernels let only an ancestor read a
 * process's arguments. tori must then collect those that end, and no others: `isOrphan` protects the agent itself.
 */
export function adoptOrphans(isOrphan: (pid: number) => boolean): () => void {
  const filters = (pid: number): number =>
    Number(/^Seccomp_filters:\s+(\d+)/m.exec(readProc(pid, 'status') ?? '')?.[1]);
  let own: number | undefined;
  const collect = (): void => {
    const children = childrenOf(process.pid);
    // Only what runs under the watch has a tag, or a filter more than tori.
    const isWatched = (pid: number): boolean =>
      tagOf(pid) !== undefined || filters(pid) > (own ??= filters(process.pid));
    for (const pid of children) if (isOrphan(pid) && isWatched(pid)) waitpid(pid, null, WNOHANG);
  };
  prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
  process.on('SIGCHLD', collect);
  return () => {
    prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0);
    process.off('SIGCHLD', collect);
  };
}
