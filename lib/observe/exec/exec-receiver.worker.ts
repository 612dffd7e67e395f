// A thread that takes each exec from the kernel at once: until then, a signal would make the exec fail.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../errors.ts';
import { addressOf, cFunction } from '../../libc.ts';
import type { Start } from '../hookless/start.ts';
import { cPoll, IOCTL, ioctl, type Notification, POLLIN, pollRequest, proceed, SYS, syscall } from './kernel.ts';
import type { Cleared, Message, Setup } from './messages.ts';
import { isMiss } from './miss.ts';
import { readNotification, Request } from './request.ts';
import { Routines } from './routine.ts';

const MSG_CMSG_CLOEXEC = 0x40000000;
const SYNC_WAKE_UP = 1;
const { socket, stop, ground, patterns } = workerData as Setup;
const port = parentPort as MessagePort;
const routines = new Routines(ground);

if (waitFor(pollRequest([socket, stop]))) serve(receiveListener());
send({ type: 'done' });

function serve(listener: number): void {
  // From Linux 6.6 the two sides then hand one core back and forth, and neither waits to be scheduled.
  syscall(SYS.ioctl, listener, IOCTL.setFlags, SYNC_WAKE_UP);
  const [wanted, bytes] = [pollRequest([listener, stop]), new Uint8Array(80)];
  const fields = new DataView(bytes.buffer);
  while (waitFor(wanted)) {
    if (ioctl(listener, IOCTL.receive, bytes.fill(0)) < 0) continue;
    const notification = readNotification(fields);
    const message = isMiss(notification.pid, notification.name) ? undefined : sift(notification);
    if (!message || message.type === 'noted') proceed(listener, notification.id);
    if (message) send(message);
  }
}

/** Most execs never trouble the main thread. */
function sift(notification: Notification): Message | undefined {
  const { id, pid } = notification;
  try {
    const request = new Request(notification);
    if (patterns) {
      const line = `${request.name}\0${request.argv.join('\0')}`;
      if (patterns.harmless.test(line)) return undefined;
      if (patterns.noted.test(line)) return { type: 'noted', pid, file: request.name, argv: request.argv };
    }
    const start = request.start();
    const program = !isRoutine(start) && request.program();
    return program ? { type: 'held', id, start, setuid: program.setuid } : undefined;
  } catch (error) {
    return { type: 'unreadable', id, pid, reason: messageOf(error) };
  }
}

function isRoutine(start: Start): boolean {
  while (!routines.has(start)) {
    const cleared = receiveMessageOnPort(port)?.message as Cleared | undefined;
    if (!cleared) return false;
    routines.add(cleared.start, cleared.repeats);
  }
  return true;
}

function send(message: Message): void {
  port.postMessage(message);
}

/** False once tori says stop, or nothing is left under the filter. */
function waitFor(wanted: Int32Array): boolean {
  while (cPoll(wanted, 2, -1) <= 0);
  const [events, stopped] = [(wanted[1] ?? 0) >>> 16, (wanted[3] ?? 0) >>> 16];
  return !stopped && (events & POLLIN) !== 0;
}

function receiveListener(): number {
  const rights = Buffer.from(new ArrayBuffer(24));
  const pid = Buffer.from(new ArrayBuffer(4));
  const data = new BigUint64Array(new ArrayBuffer(16));
  data.set([addressOf(pid), 4n]);
  const message = BigUint64Array.of(0n, 0n, addressOf(data), 1n, addressOf(rights), 24n, 0n);
  const received = cFunction('long recvmsg(int, void *, int)')(socket, message, MSG_CMSG_CLOEXEC);
  if (received < 0 || rights.readInt32LE(12) !== 1) throw new Error('the launcher sent no listener');
  const listener = rights.readInt32LE(16);
  send({ type: 'begun', listener, agent: pid.readInt32LE() });
  return listener;
}
