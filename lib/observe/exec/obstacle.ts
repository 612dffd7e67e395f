import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { release } from 'node:os';
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { addressOf } from '../../libc.ts';
import type { WatchKind } from '../hookless/start.ts';
import { launcherArguments, PERL, PERL_ENV } from './launcher.ts';
import { Memory } from './memory.ts';

/** Why this agent does not run under the exec watch, if it does not. It throws when the person asked for that watch. */
export function watchObstacle(program: string, asked: WatchKind | undefined): string | undefined {
  if (asked === 'shell') return 'as asked';
  const obstacle = execWatchObstacle();
  if (obstacle && asked)
    throw new ToriError(`The exec watch cannot be used here: ${obstacle}. Leave out --watch, or use --watch shell.`);
  const name = path.basename(program);
  const needsPrivileges = name === 'sudo' || name === 'doas' || existsSync(`/snap/bin/${name}`);
  return obstacle ?? (needsPrivileges && !asked ? `it would stop ${program}` : undefined);
}

/** Why the exec watch is not to be had here, if it is not. */
export function execWatchObstacle(): string | undefined {
  if (process.platform !== 'linux') return 'it needs Linux';
  if (process.arch !== 'x64' && process.arch !== 'arm64') return 'it needs x64 or arm64';
  const [major = 0, minor = 0] = release().split('.').map(Number);
  if (major * 1000 + minor < 5019) return 'it needs Linux 5.19';
  if (!existsSync(PERL)) return `it needs ${PERL}`;
  if (ptraceScope() > (process.getuid?.() === 0 ? 2 : 1))
    return 'kernel.yama.ptrace_scope hides what programs are given';
  if (/^Seccomp_filters:\s+0$/m.test(readFileSync('/proc/self/status', 'utf8'))) return undefined;
  if (!canReadMemory()) return 'a filter forbids process_vm_readv';
  // Under a container's filter it may still work; under another listener it does not.
  const { status } = spawnSync(PERL, launcherArguments(), { env: PERL_ENV, stdio: 'ignore' });
  return status === 0 ? undefined : 'another watch or sandbox is already in place';
}

function canReadMemory(): boolean {
  const sample = Buffer.from(new ArrayBuffer(1));
  try {
    return new Memory(process.pid).string(Number(addressOf(sample))) === '';
  } catch {
    return false;
  }
}

/** At 1, the default on Ubuntu, only an ancestor may read a process's memory. */
export function ptraceScope(): number {
  const file = '/proc/sys/kernel/yama/ptrace_scope';
  return existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
}
