// The exec watch: every program that starts under the agent waits in the kernel for tori's answer.
import { spawn } from 'node:child_process';
import { closeSync, constants, openSync, write } from 'node:fs';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import type { Host } from '../../agents/adapter.ts';
import { messageOf, ToriError } from '../../errors.ts';
import { cFunction } from '../../libc.ts';
import { packageFile } from '../../package-root.ts';
import { randomToken } from '../../session/token.ts';
import { kill } from '../../processes/kill.ts';
import { type Judge, MARKER_FD, type Watch } from '../hookless/start.ts';
import { openBell } from './bell.ts';
import { CLOEXEC, close, IOCTL, ioctl, poll, POLLHUP, proceed, SYS, syscall } from './kernel.ts';
import type { Cleared, Held, Message, Noted, Patterns, Setup } from './messages.ts';
import { launcherArguments, PERL, PERL_ENV } from './obstacle.ts';
import { adoptOrphans } from './orphans.ts';
import { setTag } from './tag.ts';

const NO_PRIVILEGES =
  'cannot gain privileges under the exec watch. To use it, start again with tori wrap --watch shell.';

/** What need not wait for the judge. The agent's own start is then not judged either. */
export interface Shortcuts extends Patterns {
  onAgent(pid: number): void;
  onNoted(noted: Noted): void;
  /** Whether this process may start a program that tori cannot read, as ssh-agent does. */
  spares(pid: number): boolean;
}

/** `host.stop` is told when the watch has stopped answering, after which nothing under it can start a program. */
export function openExecWatch(host: Host, judge: Judge, shortcuts?: Shortcuts): Watch {
  const { runFolder } = host;
  const socket = bindSocket(runFolder);
  const bell = openBell();
  const setup: Setup = {
    socket,
    stop: bell.descriptor,
    ground: host.unhooked.openGround(),
    patterns: shortcuts && { harmless: shortcuts.harmless, noted: shortcuts.noted },
  };
  const worker = new Worker(packageFile('dist/exec-receiver.cjs'), {
    workerData: setup,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  /** The processes that wait, by their request. */
  const waiting = new Map<bigint, number>();
  let listener = -1;
  let agent: number | undefined;
  let closing = false;
  const release = adoptOrphans((pid) => agent !== undefined && pid !== agent);

  async function answer({ id, start, setuid }: Held): Promise<void> {
    const { refusal, marker, tag, repeats } = await judge(start);
    if (closing || !isPending(listener, id)) return;
    if (refusal !== undefined) return refuse(start.pid, refusal);
    if (marker) addMarker(listener, id, marker);
    if (tag) setTag(start.pid, tag);
    const privileged = (setuid && process.getuid?.() !== 0) || start.file.startsWith('/snap/bin/');
    if (privileged) await tell(start.pid, `tori: ${start.file} ${NO_PRIVILEGES}`);
    else if (repeats) worker.postMessage({ start, repeats } satisfies Cleared);
    proceed(listener, id);
  }

  async function hold(id: bigint, pid: number, settle: () => unknown): Promise<void> {
    if (closing) return proceed(listener, id);
    waiting.set(id, pid);
    try {
      await settle();
    } catch (error) {
      if (isPending(listener, id)) await refuse(pid, `tori could not judge this program: ${messageOf(error)}`);
    }
    waiting.delete(id);
  }

  const stopped = new Promise<void>((resolve) => {
    worker.on('error', (error) => (host.stop(`The exec watch failed: ${messageOf(error)}`), resolve()));
    worker.on('message', (message: Message) => {
      switch (message.type) {
        case 'begun':
          ({ listener, agent } = message);
          return shortcuts?.onAgent(agent);
        case 'held':
          return void hold(message.id, message.start.pid, () => answer(message));
        case 'unreadable':
          return void hold(message.id, message.pid, () => {
            if (!shortcuts?.spares(message.pid)) throw new Error(message.reason);
            proceed(listener, message.id);
          });
        case 'noted':
          return shortcuts?.onNoted(message);
        case 'done':
          return resolve();
      }
    });
  });

  return {
    prefix: [PERL, ...launcherArguments(shortcuts && parseInt(randomToken().slice(0, 7), 16) + 2 ** 30), runFolder],
    env: PERL_ENV,
    async close() {
      closing = true;
      for (const [id, pid] of waiting) if (isPending(listener, id)) kill(pid);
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

function isPending(listener: number, id: bigint): boolean {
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

function addMarker(listener: number, id: bigint, file: string): void {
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
