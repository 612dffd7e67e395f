// The files in a run's folder through which git finds tori: config to include, hooks, and a `git` for the PATH.
import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { namesIn, stampOf } from '../files.ts';
import { packageFile } from '../package-root.ts';
import { makeFolder } from '../stored/files.ts';
import { formatConfig, formatParameters, type Setting } from './config-syntax.ts';
import { hooksIn } from './layout.ts';

export const OWN_HOOKS: readonly string[] = ['pre-push', 'prepare-commit-msg'];

export class SessionFiles {
  readonly bin: string;
  /** What GIT_CONFIG_PARAMETERS must hold for git to read the top file. */
  readonly parameter: string;
  private readonly top: string;
  private readonly made = new Map<string, string>();
  private readonly hookStamps = new Map<string, string>();
  private topText: string | undefined;

  constructor(
    readonly folder: string,
    private readonly variables: Record<string, string>,
  ) {
    this.bin = path.join(folder, 'bin');
    this.top = path.join(folder, 'session.gitconfig');
    this.parameter = formatParameters([{ key: 'include.path', value: this.top }]);
    makeFolder(this.bin);
  }

  writeShim(): void {
    replace(
      path.join(this.bin, 'git'),
      this.script('git-shim.sh', { bin: this.bin, parameter: this.parameter }),
      0o700,
    );
  }

  /** Each git process reads this file afresh. */
  writeTop(settings: Setting[]): void {
    const text = formatConfig(settings);
    if (text === this.topText) return;
    replace(this.top, text, 0o600);
    this.topText = text;
  }

  /** A file that holds these settings, and never changes. */
  config(settings: Setting[]): string {
    const text = formatConfig(settings);
    return this.once(text, 'overrides', (file) => fs.writeFileSync(file, text, { mode: 0o600 }));
  }

  /** A file that stops any git which includes it. Git's message shows its name. */
  deadEnd(): string {
    return this.once('dead end', 'git-is-refused-here-until-tori-trust', (file) =>
      fs.writeFileSync(file, '!\n', { mode: 0o600 }),
    );
  }

  /** A folder with tori's hooks, which pass on to those in `personal`, the person's own hooks folder. */
  hooks(personal: string = ''): string {
    const names = [...new Set([...OWN_HOOKS, ...(personal ? hooksIn(personal) : [])])];
    const folder = this.once(`hooks ${personal} ${names.join(' ')}`, 'hooks', (made) => fs.mkdirSync(made, 0o700));
    if (this.hookStamps.get(folder) === stampOf(folder)) return folder;
    // A hook manager installs into whatever folder git names. What it put here would run in every untrusted repository.
    for (const name of namesIn(folder)) {
      if (!names.includes(name)) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
    }
    for (const hook of names) {
      const next = personal && path.join(personal, hook);
      const text = OWN_HOOKS.includes(hook)
        ? this.script('git-hook.sh', { hook, next, alone: 'yes' })
        : `#!/bin/sh\nexec ${quote([next])} "$@"\n`;
      replace(path.join(folder, hook), text, 0o700);
    }
    this.hookStamps.set(folder, stampOf(folder));
    return folder;
  }

  /** One of tori's hooks as a command, for a git that runs hooks named in its config beside the repository's own. */
  hookCommand(hook: string): string {
    const write = (file: string): void =>
      replace(file, this.script('git-hook.sh', { hook, next: '', alone: '' }), 0o700);
    return quote([this.once(hook, hook, write)]);
  }

  private once(content: string, name: string, make: (file: string) => void): string {
    let file = this.made.get(content);
    if (!file) {
      file = path.join(this.folder, `${name}-${this.made.size}`);
      make(file);
      this.made.set(content, file);
    }
    return file;
  }

  private script(body: string, variables: Record<string, string>): string {
    return [
      '#!/bin/bash -p',
      ...Object.entries({ ...this.variables, ...variables }).map(([name, value]) => `tori_${name}=${quote([value])}`),
      ...['relay.sh', 'git-ask.sh', body].map((name) => `. ${quote([packageFile(`hooks/${name}`)])}`),
      '',
    ].join('\n');
  }
}

/** Git may read the file at any moment, so it is renamed into place. */
function replace(file: string, text: string, mode: number): void {
  fs.writeFileSync(`${file}.new`, text, { mode });
  fs.renameSync(`${file}.new`, file);
}
