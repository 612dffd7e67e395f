// A thread that takes each exec from the kernel at once: until then, a signal would make the exec fail.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../errors.ts';
import { addressOf, cFunction } from '../../libc.ts';
import { IOCTL, ioctl, type Notification, poll, POLLIN, proceed, SYS, syscall } from './kernel.ts';
import { type Begun, type Held, type Patterns, readRequest } from './request.ts';

const MSG_CMSG_CLOEXEC = 0x40000000;
const SYNC_WAKE_UP = 1;
const { socket, stop, patterns } = workerData as { socket: number; stop: number; patterns?: Patterns };

if (waitFor(socket)) {
  const begun = receiveListener();
  const { listener } = begun;
  parentPort?.postMessage(begun);
  // From Linux 6.6 the two sides then hand one core back and forth, and neither waits to be scheduled.
  syscall(SYS.ioctl, listener, IOCTL.setFlags, SYNC_WAKE_UP);
  const request = Buffer.alloc(80);
  while (waitFor(listener)) {
    if (ioctl(listener, IOCTL.receive, request.fill(0)) < 0) continue;
    receive(listener, {
      id: request.readBigUInt64LE(0),
      pid: request.readUInt32LE(8),
      call: request.readInt32LE(16),
      args: [32, 40, 48].map((at) => request.readBigUInt64LE(at)),
    });
  }
}
parentPort?.postMessage('done');

/** Most execs are misses in a search through PATH, and those never trouble the main thread. */
function receive(listener: number, notification: Notification): void {
  const { id, pid } = notification;
  const send = (held: Held): void => parentPort?.postMessage(held);
  try {
    const start = readRequest(notification, patterns);
    if (start && 'cwd' in start) return send({ id, pid, start });
    proceed(listener, id);
    if (start) parentPort?.postMessage(start);
  } catch (error) {
    send({ id, pid, start: messageOf(error) });
  }
}

/** False once tori says stop, or nothing is left under the filter. */
function waitFor(descriptor: number): boolean {
  for (;;) {
    const [events = 0, stopped] = poll([descriptor, stop], -1);
    if (stopped || events) return !stopped && (events & POLLIN) !== 0;
  }
}

function receiveListener(): Begun {
  const rights = Buffer.from(new ArrayBuffer(24));
  const pid = Buffer.from(new ArrayBuffer(4));
  const data = new BigUint64Array(new ArrayBuffer(16));
  data.set([addressOf(pid), 4n]);
  const message = BigUint64Array.of(0n, 0n, addressOf(data), 1n, addressOf(rights), 24n, 0n);
  const received = cFunction('long recvmsg(int, void *, int)')(socket, message, MSG_CMSG_CLOEXEC);
  if (received < 0 || rights.readInt32LE(12) !== 1) throw new Error('the launcher sent no listener');
  return { listener: rights.readInt32LE(16), agent: pid.readInt32LE() };
}
