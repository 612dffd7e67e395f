// git and gh as tori runs them for a draft: with the person's logins, and with no prompt and no hook.
import { existsSync } from 'node:fs';
import { execa } from 'execa';
import type { Environment } from '../agents/adapter.ts';
import { codeOf, ToriError } from '../errors.ts';
import { formatParameters, type Setting } from '../git/config-syntax.ts';
import { readOwnConfig } from '../git/config.ts';
import { isTrustedRepository } from '../git/inspect.ts';
import { fixedOverrides, overridesFor } from '../git/overrides.ts';
import { personalConfig } from '../git/personal.ts';
import { discover, withNested } from '../git/repositories.ts';
import { safeEnvironment } from '../git/run.ts';
import { LOGINS, signRead } from '../secrets/own-reads.ts';
import type { Parts } from '../session/parts.ts';
import { squeezed } from '../text.ts';

const LOOK_MS = 120_000;
export const SEND_MS = 900_000;
const MOST_MEGABYTES = 16;
const LOGIN_VARIABLES = /^GIT_(SSH|SSL_|ASKPASS$|PROXY_|HTTP_)/;

export interface RunOptions {
  input?: string;
  settings?: Setting[];
  timeout?: number;
  cwd?: string;
}

export interface Ran {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Git reaches a remote before anything is approved, from outside the box, so the box must not have chosen that remote. */
export function workplaceFor({ box, project }: Parts, folder: string): Workplace {
  if (box && discover(folder)?.gitDir !== project.gitDir)
    throw new ToriError(`A session in a box gets a draft only for its own working tree, ${project.root}.`);
  // From the top, since a repository may appear in a folder below it at any moment.
  return new Workplace(folder, box ? project.root : folder);
}

export class Workplace {
  readonly gitDir: string | undefined;
  private readonly env: Environment;
  private readonly settings: Setting[];

  constructor(
    readonly folder: string,
    private readonly runsIn: string = folder,
  ) {
    const top = discover(runsIn);
    const logins = Object.entries(process.env).filter(([name]) => LOGIN_VARIABLES.test(name));
    this.gitDir = top?.gitDir;
    this.env = {
      ...safeEnvironment(runsIn, Object.fromEntries(logins)),
      GIT_ALLOW_PROTOCOL: undefined,
      // A replaced commit would be shown in the draft, and the real one pushed.
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_GRAFT_FILE: '/dev/null/none',
      GH_PROMPT_DISABLED: '1',
      GH_NO_UPDATE_NOTIFIER: '1',
      GH_FORCE_TTY: undefined,
      CLICOLOR_FORCE: undefined,
    };
    const untrusted = withNested(top ? [top] : []).filter((repository) => !isTrustedRepository(repository));
    const own = untrusted.flatMap(({ gitDir }) => readOwnConfig(gitDir).settings);
    const personal = own.length > 0 ? personalConfig({ ...this.env, GIT_CONFIG_PARAMETERS: '' })(top?.gitDir) : [];
    // A hook is often a file of the project, which the agent can edit, and here it would run outside any box.
    this.settings = [...overridesFor(own, personal), ...fixedOverrides('/dev/null', [])];
  }

  git(args: string[], options?: RunOptions): Promise<string> {
    return this.output('git', args, options);
  }

  gh(args: string[], options?: RunOptions): Promise<string> {
    return this.output('gh', args, options);
  }

  /** For a question to which git answers no by failing. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { ok, stdout } = await this.run('git', args);
    return ok ? stdout : undefined;
  }

  hashOf(name: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', name);
  }

  async branch(): Promise<string | undefined> {
    return (await this.ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');
  }

  async run(program: string, args: string[], options: RunOptions = {}): Promise<Ran> {
    const { input = '', settings = [], timeout = LOOK_MS, cwd = this.runsIn } = options;
    const takeDown = signRead(LOGINS);
    const result = await execa(program, args, {
      cwd,
      input,
      timeout,
      env: { ...this.env, GIT_CONFIG_PARAMETERS: formatParameters([...this.settings, ...settings]) },
      extendEnv: false,
      // With no terminal, ssh cannot wait for a passphrase.
      detached: true,
      maxBuffer: MOST_MEGABYTES * 2 ** 20,
      reject: false,
    }).finally(takeDown);
    if (result.failed && !existsSync(cwd)) throw new ToriError(`Its folder, ${cwd}, is no longer there.`);
    if (codeOf(result) === 'ENOENT') throw new ToriError(`${program} could not be started in ${cwd}.`);
    if (result.timedOut) throw new ToriError(`${program} had not finished after ${timeout / 1000} seconds.`);
    if (result.isMaxBuffer)
      throw new ToriError(`Its diff is over ${MOST_MEGABYTES} MB, too much for a draft. Leave it to the person.`);
    return { ok: !result.failed, stdout: result.stdout, stderr: result.stderr };
  }

  private async output(program: string, args: string[], options?: RunOptions): Promise<string> {
    const ran = await this.run(program, args, options);
    if (!ran.ok) throw failure(program, ran);
    return ran.stdout;
  }
}

export function failure(program: string, { stdout, stderr }: Ran): ToriError {
  const said = squeezed(`${stderr}\n${stdout}`);
  return new ToriError(`${program} failed: ${said.replace(/\.?$/, '.')}`);
}
