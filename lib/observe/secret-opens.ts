// Which secret files the kernel saw opened, and while which calls ran. Linux only.
import { readdirSync } from 'node:fs';
import { codeOf, messageOf } from '../errors.ts';
import { clearIfLeft, signCovers, signedRead, signFolder, subjectOf } from '../secrets/own-reads.ts';
import type { Vault } from '../secrets/vault.ts';
import { IN, type Inotify, openInotify } from './inotify.ts';

export class SecretOpens {
  private inotify: Inotify | undefined;
  private started = false;
  /** A watch follows the file itself, by whatever name or link it is opened. */
  private readonly files = new Map<number, Set<string>>();
  private readonly subjects = new Map<number, string>();
  /** The reads that some tori is making. */
  private readonly signs = new Set<string>();
  private readonly calls = new Map<string, Set<string>>();
  private readonly between = new Set<string>();
  private readonly noted = new Set<string>();

  constructor(
    private readonly vault: Vault,
    private readonly note: (text: string) => void,
    private readonly open: () => Inotify | undefined = openInotify,
  ) {
    vault.ownRead = (file, read) => {
      this.drain();
      const text = signedRead(file, read);
      this.drain(file);
      return text;
    };
    vault.onFile = (file) => this.watch(file);
    for (const file of vault.files) this.watch(file);
  }

  get running(): string[] {
    return [...this.calls.keys()];
  }

  callStarted(id: string): void {
    this.vault.refresh();
    this.drain();
    for (const sign of this.signs) if (clearIfLeft(sign)) this.signs.delete(sign);
    this.calls.set(id, new Set());
  }

  callEnded(id: string): string[] {
    this.drain();
    const opened = [...(this.calls.get(id) ?? [])];
    this.calls.delete(id);
    if (this.vault.partial) this.noteOnce('The project has too many folders or secret files to watch them all.');
    return opened;
  }

  /** What was opened while no call ran, since the last time. */
  take(): string[] {
    this.drain();
    const opened = [...this.between];
    this.between.clear();
    return opened;
  }

  close(): void {
    this.inotify?.close();
    this.inotify = undefined;
    this.started = true;
  }

  private watch(file: string): void {
    try {
      if (!this.started) {
        this.started = true;
        this.inotify = this.open();
        this.watchSigns();
      }
      const watch = this.inotify?.add(file, IN.OPEN);
      if (watch === undefined) return;
      this.files.set(watch, (this.files.get(watch) ?? new Set<string>()).add(file));
      this.subjects.set(watch, subjectOf(file));
    } catch (error) {
      if (['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')) return;
      this.noteOnce(`Opens of secret files cannot all be seen (${messageOf(error)}). Raise the fs.inotify limits.`);
    }
  }

  private watchSigns(): void {
    const folder = this.inotify && signFolder();
    if (!folder) return;
    this.inotify?.add(folder, IN.CREATE | IN.DELETE);
    for (const sign of readdirSync(folder)) this.signs.add(sign);
  }

  private drain(own?: string): void {
    let [wasOpened, wasSigned] = [false, false];
    for (const { watch, mask, name: sign } of this.inotify?.drain() ?? []) {
      // An idle session's queue may fill with tori's own reads alone.
      if (mask & IN.Q_OVERFLOW && (wasOpened || !wasSigned || this.calls.size > 0))
        this.note('Secret files were opened more often than the kernel could report.');
      if (mask & IN.Q_OVERFLOW) this.signs.clear();
      wasSigned ||= (mask & IN.CREATE) !== 0;
      if (mask & IN.CREATE) this.signs.add(sign);
      if (mask & IN.DELETE) this.signs.delete(sign);
      const names = this.files.get(watch);
      if (!(mask & IN.OPEN) || !names || (own !== undefined && names.has(own))) continue;
      if ([...this.signs].some((each) => signCovers(each, this.subjects.get(watch), names))) continue;
      wasOpened = true;
      for (const opened of this.calls.size > 0 ? this.calls.values() : [this.between]) {
        for (const name of names) opened.add(name);
      }
    }
  }

  private noteOnce(text: string): void {
    if (!this.noted.has(text)) this.note(text);
    this.noted.add(text);
  }
}
