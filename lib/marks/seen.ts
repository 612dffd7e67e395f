import { isWithin } from '../paths.ts';
import type { CallRecord, ResultRecord } from '../session/records.ts';

/** The files that the agent has looked at, by their real paths. */
export class Seen {
  private readonly files = new Set<string>();

  add(files: string[] = []): void {
    for (const file of files) this.files.add(file);
  }

  clear(): void {
    this.files.clear();
  }

  /** Notes an edit, and says whether it was made blind. */
  edit(file: string): boolean {
    return !this.files.has(file) && Boolean(this.files.add(file));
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
      else if (action === 'read' && existed) this.files.add(file);
      else if ((action === 'edit' || action === 'write') && this.edit(file) && existed) blind.push(file);
    }
    return blind;
  }

  private move(from: string, to: string): void {
    if (this.files.has(from)) this.files.add(to);
    else this.add([...this.files].filter((file) => isWithin(file, from)).map((file) => to + file.slice(from.length)));
  }
}

export function realPathIn(call: CallRecord, file: string): string {
  return call.links?.[file] ?? file;
}
