// What a process has written, as far as Linux tells. It never tells to which file.
import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { readProc } from './table.ts';

/** Bytes so far, with those of the children that it has collected. */
export interface Written {
  /** To anything: files, pipes and sockets. */
  all: number;
  /** Pages that it has dirtied on a disk. */
  disk: number;
  /** What it has read, from anything. */
  read: number;
  /** False for a process that is closed to us. */
  counted: boolean;
}

/** Pages that its own threads have dirtied, without its children's. */
export function ownDiskWrites(pid: number): number {
  try {
    return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + writtenBy(pid, `task/${thread}/io`).disk, 0);
  } catch {
    return 0;
  }
}

export function writtenBy(pid: number, file: string = 'io'): Written {
  const io = readProc(pid, file) ?? '';
  const count = (name: string): number => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(io)?.[1] ?? 0);
  return { all: count('wchar'), disk: count('write_bytes'), read: count('rchar'), counted: io !== '' };
}

/** The regular files that it holds open for writing, with when each was last written. */
export function openForWriting(pid: number): Map<string, number> {
  const files = new Map<string, number>();
  try {
    for (const descriptor of readdirSync(`/proc/${pid}/fd`)) {
      const link = `/proc/${pid}/fd/${descriptor}`;
      const stats = statSync(link, { throwIfNoEntry: false });
      const writes = stats?.isFile() && /^flags:\s+\d*[12]$/m.test(readProc(pid, `fdinfo/${descriptor}`) ?? '');
      if (stats && writes) files.set(readlinkSync(link), stats.mtimeMs);
    }
  } catch {
    // It has just ended, or is closed to us.
  }
  return files;
}
