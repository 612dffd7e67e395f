// The process table. Linux has /proc; macOS is asked through ps.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface Process {
  parent: number;
  /** When it started, which tells it from a later process with the same number. */
  born: string;
  /** Its wait status, between its end and its parent collecting it. */
  status?: number;
}

export interface Ending {
  /** The wait status, where it was seen. */
  status?: number;
}

export interface ProcessTable {
  processOf(pid: number): Process | undefined;
  argvOf(pid: number): string[];
}

export const procTable: ProcessTable = {
  processOf(pid) {
    const stat = readProc(pid, 'stat');
    const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
    return (
      fields && {
        parent: Number(fields[1]),
        born: fields[19] ?? '',
        status: fields[0] === 'Z' ? Number(fields[49]) : undefined,
      }
    );
  },
  argvOf: (pid) => readProc(pid, 'cmdline')?.replace(/\0+$/, '').split('\0') ?? [],
};

/** ps joins the arguments with spaces, so only a shell's command line, which is all the rest, comes back whole. */
export const psTable: ProcessTable = {
  processOf(pid) {
    const [, parent, born = ''] = /^\s*(\d+) (.*)/.exec(ps(pid, 'ppid=,lstart=')) ?? [];
    return parent === undefined ? undefined : { parent: Number(parent), born };
  },
  argvOf(pid) {
    const line = ps(pid, 'args=').replace(/\n$/, '').replaceAll('\\012', '\n').replaceAll('\\011', '\t');
    return /^(\S*sh) (-\w*c) (.*)/s.exec(line)?.slice(1) ?? line.split(' ');
  },
};

export const { processOf, argvOf } = process.platform === 'linux' ? procTable : psTable;

export function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return undefined;
  }
}

/** False when there is no such process. Signal 0 only asks. */
export function kill(pid: number, signal: 0 | NodeJS.Signals = 'SIGKILL'): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function ps(pid: number, columns: string): string {
  const options = columns.split(',').flatMap((column) => ['-o', column]);
  return spawnSync('/bin/ps', ['-ww', ...options, '-p', String(pid)], { encoding: 'utf8' }).stdout ?? '';
}
