// The exec watch: every program that starts under the agent waits in the kernel for tori's answer.
import { spawn } from 'node:child_process';
import { closeSync, constants, openSync, write } from 'node:fs';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { messageOf, ToriError } from '../../errors.ts';
import { cFunction } from '../../libc.ts';
import { packageFile } from '../../package-root.ts';
import { randomToken } from '../../session/token.ts';
import { kill } from '../../processes/kill.ts';
import { type Judge, MARKER_FD, type Watch } from '../hookless/start.ts';
import { openBell } from './bell.ts';
import { CLOEXEC, close, IOCTL, ioctl, poll, POLLHUP, proceed, SYS, syscall } from './kernel.ts';
import { launcherArguments, PERL, PERL_ENV } from './obstacle.ts';
import { adoptOrphans } from './orphans.ts';
import type { Begun, Held, Noted, Patterns } from './request.ts';

const NO_PRIVILEGES =
  'cannot gain privileges under the exec watch. To use it, start again with tori wrap --watch shell.';

/** What need not wait for the judge. The agent's own start is then not judged either. */
export interface Shortcuts extends Patterns {
  onAgent(pid: number): void;
  onNoted(noted: Noted): void;
  /** Whether this process may start a program that tori cannot read, as ssh-agent does. */
  spares(pid: number): boolean;
}

/** `broken` is told when the watch has stopped answering, after which nothing under it can start a program. */
export function openExecWatch(
  runFolder: string,
  judge: Judge,
  broken: (reason: string) => void,
  shortcuts?: Shortcuts,
): Watch {
  const socket = bindSocket(runFolder);
  const bell = openBell();
  const worker = new Worker(packageFile('dist/exec-receiver.cjs'), {
    workerData: {
      socket,
      stop: bell.descriptor,
      patterns: shortcuts && { harmless: shortcuts.harmless, noted: shortcuts.noted },
    },
    execArgv: [],
  });
  const waiting = new Set<Held>();
  let listener = -1;
  let agent: number | undefined;
  let closing = false;
  const release = adoptOrphans((pid) => agent !== undefined && pid !== agent);

  async function answer(request: Held): Promise<void> {
    const { start } = request;
    if (typeof start === 'string' && shortcuts?.spares(request.pid)) return proceed(listener, request.id);
    if (typeof start === 'string') throw new Error(start);
    const verdict = await judge(start);
    if (closing || !isPending(listener, request)) return;
    if (verdict.refusal !== undefined) return refuse(request.pid, verdict.refusal);
    if (verdict.marker) addMarker(listener, request, verdict.marker);
    const privileged = (start.setuid && process.getuid?.() !== 0) || start.file.startsWith('/snap/bin/');
    if (privileged) await tell(request.pid, `tori: ${start.file} ${NO_PRIVILEGES}`);
    proceed(listener, request.id);
  }

  const stopped = new Promise<void>((resolve) => {
    worker.on('error', (error) => (broken(`The exec watch failed: ${messageOf(error)}`), resolve()));
    worker.on('message', (message: Held | Noted | Begun | 'done') => {
      if (message === 'done') return resolve();
      if ('argv' in message) return shortcuts?.onNoted(message);
      if ('listener' in message) {
        ({ listener, agent } = message);
        return shortcuts?.onAgent(message.agent);
      }
      if (closing) return proceed(listener, message.id);
      waiting.add(message);
      answer(message)
        .catch(async (error) => {
          if (isPending(listener, message))
            await refuse(message.pid, `tori could not judge this program: ${messageOf(error)}`);
        })
        .finally(() => waiting.delete(message));
    });
  });

  return {
    prefix: [PERL, ...launcherArguments(shortcuts && parseInt(randomToken().slice(0, 7), 16) + 2 ** 30), runFolder],
    env: PERL_ENV,
    async close() {
      closing = true;
      for (const request of waiting) if (isPending(listener, request)) kill(request.pid);
      waiting.clear();
      bell.ring();
      await stopped;
      release();
      close(socket);
      if (listener < 0) return;
      if (!((poll([listener], 0)[0] ?? 0) & POLLHUP)) leaveKeeper(listener);
      close(listener);
    },
  };
}

function bindSocket(folder: string): number {
  const [AF_UNIX, SOCK_DGRAM] = [1, 2];
  const socket = cFunction('int socket(int, int, int)')(AF_UNIX, SOCK_DGRAM | CLOEXEC, 0);
  const place = openSync(folder, 'r');
  const address = Buffer.from(`\x01\0/proc/self/fd/${place}/exec.sock\0`);
  const bound = cFunction('int bind(int, void *, uint32_t)')(socket, address, address.length);
  closeSync(place);
  if (bound < 0)
    throw new ToriError(`The exec watch cannot make its socket in ${folder}. Try tori wrap --watch shell.`);
  return socket;
}

function isPending(listener: number, { id }: Held): boolean {
  return ioctl(listener, IOCTL.isValid, BigUint64Array.of(id)) === 0;
}

/** The process is ended, since a failed exec would be retried along PATH, and crashes agents that do not expect it. */
async function refuse(pid: number, message: string): Promise<void> {
  await tell(pid, message);
  kill(pid);
}

/** Writes to the process's stderr, which is where its agent looks. A socket can only be borrowed, not opened. */
async function tell(pid: number, message: string): Promise<void> {
  const handle = syscall(SYS.pidfdOpen, pid, 0, 0);
  let stderr = syscall(SYS.pidfdGetfd, handle, 2, 0);
  close(handle);
  try {
    if (stderr < 0)
      stderr = openSync(
        `/proc/${pid}/fd/2`,
        constants.O_WRONLY | constants.O_APPEND | constants.O_NOCTTY | constants.O_NONBLOCK,
      );
    await promisify(write)(stderr, `${message}\n`);
  } catch {
    // It has no stderr. The reason is still in the audit log.
  }
  close(stderr);
}

function addMarker(listener: number, { id }: Held, file: string): void {
  const SET_NUMBER = 1;
  const marker = openSync(file, 'r');
  const request = new Uint32Array(BigUint64Array.of(id, 0n, 0n).buffer);
  request.set([SET_NUMBER, marker, MARKER_FD], 2);
  ioctl(listener, IOCTL.addFd, request);
  closeSync(marker);
}

/** With no listener every exec would fail, so one stays for as long as a server that the agent left. */
function leaveKeeper(listener: number): void {
  const args = [packageFile('hooks/exec-watch.pl'), 'keep', ...[SYS.ppoll, IOCTL.receive, IOCTL.send].map(String)];
  spawn(PERL, args, { cwd: '/', env: PERL_ENV, detached: true, stdio: [listener, 'ignore', 'ignore'] }).unref();
}
