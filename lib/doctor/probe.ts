import { execa } from 'execa';
import { messageOf } from '../errors.ts';
import { requireProgram } from '../terminal/program.ts';
import { type Bench, type Check, fault, REINSTALL, type Result } from './check.ts';

export const PATIENCE_MS = 60_000;

/** Runs one probe. A throw is a fault, so that the others still run. */
export async function probe(name: string, run: () => Result | Promise<Result>, mend = REINSTALL): Promise<Check> {
  try {
    return { name, ...(await run()) };
  } catch (error) {
    return { name, ...fault(messageOf(error), mend) };
  }
}

export function findProgram(name: string, { env, folder }: Bench): string | undefined {
  const exists = (error: unknown): boolean => (error as { exitCode?: number }).exitCode !== 127;
  try {
    return requireProgram({ command: [name], env, cwd: folder });
  } catch (error) {
    if (exists(error)) throw error;
    return undefined;
  }
}

export interface Ran {
  /** Undefined when it did not start, timed out or was killed. */
  code?: number;
  stdout: string;
  /** The first line of its complaint. */
  said: string;
}

export async function run([file = '', ...args]: string[], { env, folder }: Bench, input = ''): Promise<Ran> {
  const options = { cwd: folder, env, extendEnv: false, input, timeout: PATIENCE_MS, reject: false };
  const { exitCode, stdout = '', stderr = '', shortMessage = '' } = await execa(file, args, options);
  return { code: exitCode, stdout, said: (stderr.trim() || shortMessage).split('\n')[0]?.slice(0, 300) ?? '' };
}

export function versionIn(text: string): string | undefined {
  return /\d+\.\d+(\.\d+)?/.exec(text)?.[0];
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
