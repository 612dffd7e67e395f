// hooks/exec-watch.pl, which puts the agent under the filter and hands tori the listener.
import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { ToriError } from '../../errors.ts';
import { addressOf, cFunction } from '../../libc.ts';
import { packageFile } from '../../package-root.ts';
import { randomToken } from '../../token.ts';
import { CLOEXEC, execFilter, FILTER_FLAGS, IOCTL, SYS } from './kernel.ts';

export const PERL = '/usr/bin/perl';
/** Keeps Perl quiet about a missing locale. The launcher takes it out again. */
export const PERL_ENV = { PERL_BADLANG: '0' };

/** With -t Perl ignores the person's PERL5OPT and PERL5LIB, and with -X it keeps quiet about taint. */
const SCRIPT = ['-tX', packageFile('hooks/exec-watch.pl')];

export interface Launched {
  listener: number;
  agent: number;
}

/** What Perl is given. A folder with a bound socket and the agent's command may follow. */
export function launcherArguments(): string[] {
  const pass = 2 ** 30 + parseInt(randomToken().slice(0, 7), 16);
  const numbers = [SYS.seccomp, SYS.sendmsg, SYS.prctl, SYS.execve, FILTER_FLAGS, pass].map(String);
  return [...SCRIPT, 'start', ...numbers, execFilter(pass).toString('hex')];
}

export function bindSocket(folder: string): number {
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

/** Undefined until the launcher has sent it. */
export function receiveListener(socket: number): Launched | undefined {
  const [MSG_DONTWAIT, MSG_CMSG_CLOEXEC] = [0x40, 0x40000000];
  const rights = Buffer.from(new ArrayBuffer(24));
  const pid = Buffer.from(new ArrayBuffer(4));
  const data = new BigUint64Array(new ArrayBuffer(16));
  data.set([addressOf(pid), 4n]);
  const message = BigUint64Array.of(0n, 0n, addressOf(data), 1n, addressOf(rights), 24n, 0n);
  const received = cFunction('long recvmsg(int, void *, int)')(socket, message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (received < 0 || rights.readInt32LE(12) !== 1) return undefined;
  return { listener: rights.readInt32LE(16), agent: pid.readInt32LE() };
}

/** With no listener every exec would fail, so one stays for as long as a server that the agent left. */
export function leaveKeeper(listener: number): void {
  const args = [...SCRIPT, 'keep', ...[SYS.ppoll, IOCTL.receive, IOCTL.send].map(String)];
  spawn(PERL, args, { cwd: '/', env: PERL_ENV, detached: true, stdio: [listener, 'ignore', 'ignore'] }).unref();
}
