// The files in a run's folder through which git finds tori: config to include, hooks, and a `git` for the PATH.
import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { packageFile } from '../package-root.ts';
import { formatConfig, formatParameters, type Setting } from './config-syntax.ts';
import { hooksIn } from './layout.ts';

export const OWN_HOOKS: readonly string[] = ['pre-push', 'prepare-commit-msg'];

export class SessionFiles {
  readonly bin: string;
  /** What GIT_CONFIG_PARAMETERS must hold for git to read the top file. */
  readonly parameter: string;
  private readonly top: string;
  private readonly made = new Map<string, string>();
  private topText: string | undefined;

  constructor(
    readonly folder: string,
    private readonly variables: Record<string, string>,
  ) {
    this.bin = path.join(folder, 'bin');
    this.top = path.join(folder, 'session.gitconfig');
    this.parameter = formatParameters([{ key: 'include.path', value: this.top }]);
    fs.mkdirSync(this.bin, { recursive: true, mode: 0o700 });
  }

  writeShim(): void {
    this.writeScript(path.join(this.bin, 'git'), 'git-shim.sh', { bin: this.bin, parameter: this.parameter });
  }

  /** Each git process reads this file afresh. A half-written one would be fatal, so it is renamed into place. */
  writeTop(settings: Setting[]): void {
    const text = formatConfig(settings);
    if (text === this.topText) return;
    fs.writeFileSync(`${this.top}.new`, text, { mode: 0o600 });
    fs.renameSync(`${this.top}.new`, this.top);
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
    return this.once(`hooks ${personal} ${names.join(' ')}`, 'hooks', (folder) => {
      fs.mkdirSync(folder, { mode: 0o700 });
      for (const hook of names) {
        const file = path.join(folder, hook);
        const next = personal && path.join(personal, hook);
        if (OWN_HOOKS.includes(hook)) this.writeScript(file, 'git-hook.sh', { hook, next, alone: 'yes' });
        else fs.writeFileSync(file, `#!/bin/sh\nexec ${quote([next])} "$@"\n`, { mode: 0o700 });
      }
    });
  }

  /** One of tori's hooks as a command, for a git that runs hooks named in its config beside the repository's own. */
  hookCommand(hook: string): string {
    const write = (file: string): void => this.writeScript(file, 'git-hook.sh', { hook, next: '', alone: '' });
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

  private writeScript(file: string, body: string, variables: Record<string, string>): void {
    const lines = [
      '#!/bin/sh',
      ...Object.entries({ ...this.variables, ...variables }).map(([name, value]) => `tori_${name}=${quote([value])}`),
      ...['git-ask.sh', body].map((name) => `. ${quote([packageFile(`hooks/${name}`)])}`),
    ];
    fs.writeFileSync(file, `${lines.join('\n')}\n`, { mode: 0o700 });
  }
}
