// The process table. Linux has /proc; macOS is asked through ps.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../errors.ts';

export interface Process {
  pid: number;
  parent: number;
  /** The start of its title. */
  name: string;
  /** When it started, which tells it from a later process with the same number. */
  born: string;
  /** It has ended, and its parent has not collected it yet. */
  ended: boolean;
  /** Its wait status meanwhile. */
  status?: number;
}

export interface ProcessTable {
  processOf(pid: number): Process | undefined;
  allProcesses(): Process[];
  argvOf(pid: number): string[];
  /** Whether the text is in some process's command line. */
  anyNames(text: string): boolean;
  /** Its variables, each after a NUL or a blank. Undefined where they cannot be read. */
  environmentOf(pid: number): string | undefined;
}

const MOST_TRIES = 20;

export const procTable: ProcessTable = {
  processOf(pid) {
    const stat = readStat(pid);
    if (!stat) return undefined;
    const { name, fields } = stat;
    const ended = fields[0] === 'Z';
    const status = ended ? Number(fields[49]) : undefined;
    return { pid, parent: Number(fields[1]), name, born: fields[19] ?? '', ended, status };
  },
  allProcesses: () => pidsInProc().flatMap((pid) => procTable.processOf(pid) ?? []),
  argvOf: (pid) => readLoaded(pid, 'cmdline')?.replace(/\0+$/, '').split('\0') ?? [],
  anyNames: (text) => pidsInProc().some((pid) => readLoaded(pid, 'cmdline')?.includes(text)),
  environmentOf: (pid) => readLoaded(pid, 'environ'),
};

/** ps joins the arguments with spaces, so only a shell's command line, which is all the rest, comes back whole. */
export const psTable: ProcessTable = {
  processOf: (pid) => psRows('-p', `${pid}`)[0],
  allProcesses: () => psRows('-A'),
  argvOf(pid) {
    const shown = ps('-o', 'args=', '-p', `${pid}`).replace(/\n$/, '');
    const line = shown.replaceAll('\\012', '\n').replaceAll('\\011', '\t');
    return /^(\S*sh) (-\w*c) (.*)/s.exec(line)?.slice(1) ?? line.split(' ');
  },
  anyNames: (text) => ps('-A', '-o', 'args=').includes(text),
  environmentOf: (pid) => ps('-E', '-o', 'args=', '-p', `${pid}`) || undefined,
};

export const { processOf, allProcesses, argvOf, anyNames, environmentOf } =
  process.platform === 'linux' ? procTable : psTable;

export function readProc(pid: number, file: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
}

export function pidsInProc(): number[] {
  return readdirSync('/proc').map(Number).filter(Boolean);
}

/** Linux lists children by the thread that started them. */
export function childrenOf(pid: number, thread: number | string = pid): number[] {
  return readProc(pid, `task/${thread}/children`)?.match(/\d+/g)?.map(Number) ?? [];
}

/** The name may hold blanks and brackets. `fields` are those after it. */
function readStat(pid: number): { name: string; fields: string[] } | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(')');
  return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), fields: stat.slice(nameEnd + 2).split(' ') };
}

/** In the middle of an exec these read as empty: the process has memory, but no code in it yet. */
function readLoaded(pid: number, file: 'cmdline' | 'environ'): string | undefined {
  for (let tries = 0; ; tries++) {
    const text = readProc(pid, file);
    if (text !== '' || tries === MOST_TRIES) return text;
    const fields = readStat(pid)?.fields ?? [];
    const [memory, code] = [Number(fields[20]), Number(fields[23])];
    if (!memory) return text;
    if (!code) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
}

function psRows(...which: string[]): Process[] {
  const columns = ['pid=', 'ppid=', 'state=', 'lstart=', 'args='].flatMap((column) => ['-o', column]);
  const rows = ps(...columns, ...which).matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*?:\d\d \d{4}) +(.*)/gm);
  return [...rows].map(([, pid, parent, state = '', born = '', name = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    name,
    born,
    ended: state.startsWith('Z'),
  }));
}

/** A start time must read the same in every locale and time zone, while arguments keep their accents. */
function ps(...options: string[]): string {
  const env = { LC_CTYPE: process.platform === 'darwin' ? 'UTF-8' : 'C.UTF-8', TZ: 'UTC' };
  return spawnSync('/bin/ps', ['-ww', ...options], { encoding: 'utf8', env, maxBuffer: Infinity }).stdout ?? '';
}
