import { fstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors.ts';
import { type Fields, parseData } from '../../settings/parse.ts';
import type { Environment, Host } from '../adapter.ts';
import { objectOf } from './payload.ts';

/** How long an agent may take to load its hooks. It may first have to be downloaded, or to wait for a piped prompt. */
export function startAllowance(host: Host): number {
  return host.program.length > 1 || fstatSync(0).isFIFO() ? 300_000 : 30_000;
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** One of the agent's settings files. It is the agent's job to complain of a damaged one. */
export function readOwnSettings(...parts: string[]): Fields {
  const file = path.join(...parts);
  return attempt(() => objectOf(parseData(file, readFileSync(file, 'utf8')))) ?? {};
}

/** All that the agent prints for a command that starts no conversation, however it ends. */
export async function outputOf(host: Host, args: string[], cwd: string, env: Environment = {}): Promise<string> {
  const { execa } = await import('execa');
  const [file, ...before] = programOf(host);
  const { all = '' } = await execa(file, [...before, ...args], {
    cwd,
    env: { ...host.env, ...env },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: startAllowance(host),
  });
  return all;
}

/** The agent's command line, in a form that works from another folder. */
export function programOf({ program: [file = '', ...rest], cwd }: Host): [file: string, ...args: string[]] {
  return [file.includes('/') ? path.resolve(cwd, file) : file, ...rest];
}
