import fs from 'node:fs';
import path from 'node:path';
import { stampOf } from '../files.ts';
import { realPath } from '../paths.ts';

const POLL_MS = 100;

/** Calls back soon after the file has changed, until the function that it gives is called. At rest it costs nothing. */
export function watchFile(file: string, onChange: () => void): () => void {
  let watcher: fs.FSWatcher | undefined;
  let stamp = stampOf(file);
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    clearTimeout(timer);
    watcher?.close();
    fs.unwatchFile(file, again);
  };
  // The folder itself may have come or gone, so each change starts the watch afresh.
  const again = (): void => {
    stop();
    timer = setTimeout(start, POLL_MS).unref();
  };
  const start = (): void => {
    const real = realPath(file);
    let [folder, name] = [path.dirname(real), path.basename(real)];
    while (!fs.existsSync(folder)) [folder, name] = [path.dirname(folder), path.basename(folder)];
    try {
      watcher = fs.watch(folder, { persistent: false }, (_, changed) => {
        if (!changed || changed === name || changed === path.basename(folder)) again();
      });
      watcher.on('error', again);
    } catch {
      // The system's watches are used up.
      fs.watchFile(file, { interval: POLL_MS, persistent: false }, again);
    }
    if (stamp !== (stamp = stampOf(file))) onChange();
  };
  again();
  return stop;
}
