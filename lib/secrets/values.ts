import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isWithin, projectRelative, tildify } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Hazard } from '../shell/facts.ts';
import { entriesInEnvironment } from './extract.ts';
import { mayHoldToken } from './files.ts';
import { belongsTo, hostOf, isLoopback, isOnlyLogin } from './owners.ts';
import { REDACTED, redactShapes, redactTokens } from './shapes.ts';
import { Vault } from './vault.ts';

export interface Secrets {
  /** The text without known values, plain or encoded, and without anything shaped like a credential. */
  redact(text: string): string;
  /** The same for a command's words, where a flag and its value are two words. */
  redactWords(words: string[]): string[];
  /**
   * For a path or another name: only values and tokens go, since names often look like credentials. The project's own
   * folder stays, because records are found by it.
   */
  redactName(name: string): string;
  /** The secret files of which a value is in the text, plain or encoded. `hurried` looks only for unbroken ones. */
  shownIn(output: string, hurried?: boolean): string[];
  /** The hazard, when the text holds a value and goes to one of these URLs, hosts or described places. */
  leakIn(text: string, destinations: string[]): Hazard | undefined;
  /** Offers a path that was named or changed. One that is no secret file costs no system call. */
  learn(path: string): void;
  /** Whether the path is secret by its contents alone, as an `.npmrc` with a token is. */
  holdsToken(path: string): boolean;
  readonly vault: Vault;
}

export interface SecretsOptions {
  root: string;
  /** The main tree, if `root` is another worktree. */
  main?: string;
  env?: Readonly<Record<string, string | undefined>>;
}

/** How long redacting goes on without looking at the files again. */
const FRESH_MS = 100;

/** Reads nothing yet: files are read at first use, and the project is searched in short slices. */
export function openSecrets({ root, main, env = process.env }: SecretsOptions): Secrets {
  const vault = new Vault(root, () => loadSettings().secretWatch.patterns, main);
  const { finder } = vault;
  let refreshed = -Infinity;

  const refresh = (): void => {
    if (refreshed === -Infinity) vault.add(entriesInEnvironment(env));
    vault.refresh();
    refreshed = performance.now();
  };
  const refreshIfStale = (): void => void (performance.now() - refreshed > FRESH_MS && refresh());
  const withoutValues = (text: string): string => {
    refreshIfStale();
    return finder.replaceIn(text, () => REDACTED);
  };
  const redact = (text: string): string => redactShapes(withoutValues(text));
  const ownFolders = [root, main ?? root, homedir()];

  return {
    vault,
    redact,
    redactWords: (words) => (words.length === 0 ? [] : redact(words.join('\0')).split('\0')),
    redactName(name) {
      const kept = ownFolders.find((folder) => isWithin(name, folder)) ?? '';
      const start = kept && name.slice(0, kept.length + 1);
      return start + redactTokens(withoutValues(name.slice(start.length)));
    },
    learn: (file) => vault.learn([file]),
    holdsToken(file) {
      if (!mayHoldToken(file)) return false;
      vault.learn([file]);
      // The one in the home folder is there for a login, so naming it counts even where there is none.
      return vault.files.has(file) || (file === path.join(homedir(), '.npmrc') && !existsSync(file));
    },
    shownIn(output, hurried) {
      (hurried ? refreshIfStale : refresh)();
      const values = hurried ? finder.unbrokenIn(output) : finder.valuesIn(output);
      const holders = values.flatMap((value) => vault.values.get(value) ?? []);
      return [...new Set(holders.flatMap(({ file }) => file ?? []))];
    },
    leakIn(text, destinations) {
      const hosts = destinations.map(hostOf).filter((host) => !isLoopback(host));
      if (hosts.length === 0) return undefined;
      refresh();
      const isLogin = (value: string): boolean =>
        isOnlyLogin(text, value) &&
        hosts.every((host) => vault.values.get(value)?.some(({ name }) => belongsTo(host, name, value)));
      const rest = finder
        .valuesIn(text)
        .filter(isLogin)
        .reduce((left, login) => left.replaceAll(login, ' '), text);
      const [leaked = ''] = finder.valuesIn(rest);
      const holder = vault.values.get(leaked)?.[0];
      if (!holder) return undefined;
      const source = holder.file ? tildify(projectRelative(holder.file, root)) : 'the environment';
      // A host's name can itself carry the value, and has by now lost its letter case.
      const place = redact(
        finder.valuesIn(text).reduce((host, value) => host.replaceAll(value.toLowerCase(), REDACTED), hosts[0] ?? ''),
      );
      return {
        id: 'secret-leak',
        kind: 'outward',
        severity: 'ask',
        reason: `This would send a secret (${holder.name}, from ${source}) to ${place}.`,
        advice: 'Leave the value out, or ask the person to send it.',
      };
    },
  };
}
