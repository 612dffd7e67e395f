// Tells which paths of a tree may have changed. Paths hold one character a byte, so that any name survives.
import { statfsSync } from 'node:fs';
import { codeOf, messageOf } from '../errors.ts';
import { whenReadable } from '../libc.ts';
import { IN, openInotify, type Inotify } from './inotify.ts';

const CHANGES = IN.MODIFY | IN.ATTRIB | IN.CLOSE_WRITE | IN.MOVED_FROM | IN.MOVED_TO | IN.CREATE | IN.DELETE;
const MASK = CHANGES | IN.DELETE_SELF | IN.MOVE_SELF | IN.ONLYDIR | IN.DONT_FOLLOW | IN.EXCL_UNLINK;

/** NFS, SMB, CIFS, SMB2, 9p, FUSE, Ceph and VirtualBox: this kernel does not hear of another machine's writes. */
const SHARED_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x1021997, 0x65735546, 0xc36400, 0x786f4256];

/** Past this, a scan of everything takes less memory than the list, and not much longer. */
const MOST_PATHS = 5000;

export class TreeWatcher {
  private inotify: Inotify | undefined;
  private readonly folders = new Map<number, string>();
  /** Undefined when there were too many. */
  private paths: Set<string> | undefined = new Set();
  private stopWaiting: (() => void) | undefined;

  /** `note` is told whenever watching degrades to a rescan. */
  constructor(
    root: string,
    private readonly note: (text: string) => void,
    open: () => Inotify | undefined = openInotify,
  ) {
    try {
      if (SHARED_FILE_SYSTEMS.includes(statfsSync(Buffer.from(root, 'latin1')).type)) {
        this.giveUp('the project is on a shared file system');
      } else this.inotify = open();
    } catch (error) {
      this.giveUp(codeOf(error) === 'EMFILE' ? 'fs.inotify.max_user_instances is used up' : messageOf(error));
    }
  }

  /** Call it before listing the folder, so that no change falls between the two. */
  watch(folder: string): void {
    try {
      if (this.inotify) this.folders.set(this.inotify.add(Buffer.from(folder, 'latin1'), MASK), folder);
    } catch (error) {
      // A folder that is gone or unreadable has its parent's watch.
      if (['ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return;
      this.giveUp(codeOf(error) === 'ENOSPC' ? 'fs.inotify.max_user_watches is used up' : messageOf(error));
    }
  }

  /** What may have changed since the last time, or undefined when anything may have. */
  changed(): string[] | undefined {
    if (!this.inotify) return undefined;
    this.drain();
    const { paths } = this;
    this.paths = new Set();
    if (paths) return [...paths];
    this.note('More files changed at once than could be kept track of, so the whole project was scanned again.');
    return undefined;
  }

  /** Calls back at the next change, unless the function that it gives is called first. Undefined when it cannot tell. */
  onceChanged(callback: () => void): (() => void) | undefined {
    if (!this.inotify) return undefined;
    let soon: NodeJS.Immediate | undefined;
    // The work is done outside koffi's callback, in which a thread cannot safely be ended.
    const stop = whenReadable(this.inotify.descriptor, () => {
      stop();
      soon = setImmediate(() => (this.drain(), callback()));
    });
    return (this.stopWaiting = () => (stop(), clearImmediate(soon)));
  }

  close(): void {
    this.stopWaiting?.();
    this.inotify?.close();
    this.inotify = undefined;
    this.folders.clear();
  }

  private drain(): void {
    for (const { watch, mask, name } of this.inotify?.drain() ?? []) {
      const folder = this.folders.get(watch);
      if (folder !== undefined) this.paths?.add(name ? `${folder}/${name}` : folder);
      if (mask & IN.IGNORED) this.folders.delete(watch);
      if (mask & IN.Q_OVERFLOW || (this.paths?.size ?? 0) > MOST_PATHS) this.paths = undefined;
    }
  }

  private giveUp(why: string): void {
    this.close();
    this.note(`Changes cannot be watched (${why}), so each snapshot scans the whole project, which is slower.`);
  }
}
