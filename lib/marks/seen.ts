import type { CallRecord, ResultRecord } from '../journal/records.ts';
import { PathMap } from '../path-map.ts';
import { isWithin } from '../paths.ts';

/** The files that the agent has looked at, by their real paths. */
export class Seen {
  private files = new PathMap<true>();

  add(files: string[] = []): void {
    for (const file of files) this.files.set(file, true);
  }

  clear(): void {
    this.files = new PathMap();
  }

  /** Notes an edit, and says whether it was made blind. */
  edit(file: string): boolean {
    const isBlind = !this.files.has(file);
    this.add([file]);
    return isBlind;
  }

  /** Notes all that a call that ran has shown, and gives the files that it edited blind. */
  addCall(call: CallRecord, result: ResultRecord): string[] {
    const real = (file: string): string => realPathIn(call, file);
    this.add(call.named?.map(real));
    this.add(result.named);
    this.add(result.matched);
    if (result.status !== 'ok') return [];
    for (const { from, to } of call.moves ?? []) this.move(real(from), real(to));
    const blind: string[] = [];
    for (const { action, path, from, existed } of call.files ?? []) {
      const file = real(path);
      if (action === 'move' && from) this.move(real(from), file);
      else if (action === 'read' && existed) this.files.set(file, true);
      else if ((action === 'edit' || action === 'write') && this.edit(file) && existed) blind.push(file);
    }
    return blind;
  }

  private move(from: string, to: string): void {
    if (this.files.has(from)) this.files.set(to, true);
    else
      this.add(
        Array.from(this.files, ([file]) => file)
          .filter((file) => isWithin(file, from))
          .map((file) => to + file.slice(from.length)),
      );
  }
}

export function realPathIn(call: CallRecord, file: string): string {
  return call.links?.[file] ?? file;
}
