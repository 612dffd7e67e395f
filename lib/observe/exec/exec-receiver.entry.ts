// A thread that takes each exec from the kernel at once: until then, a signal would make the exec fail.
import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import type * as Koffi from 'koffi';
import { messageOf } from '../../errors.ts';
import { cFunction } from '../../libc.ts';
import { IOCTL, ioctl, type Notification, poll, POLLIN, proceed } from './kernel.ts';
import { type Held, readRequest } from './request.ts';

const MSG_CMSG_CLOEXEC = 0x40000000;
const { socket, stop, passes } = workerData as { socket: number; stop: number; passes?: RegExp };
/** The first exec is the agent's own, which the main thread must know of. */
let begun = false;

if (waitFor(socket)) {
  const listener = receiveListener();
  parentPort?.postMessage(listener);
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
    const start = readRequest(notification);
    const passed = begun && typeof start === 'object' && passes?.test([start.file, ...start.argv].join('\0'));
    if (!start || passed) return proceed(listener, id);
    begun = true;
    send({ id, pid, start });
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

function receiveListener(): number {
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;
  const rights = Buffer.from(new ArrayBuffer(24));
  const message = BigUint64Array.of(0n, 0n, 0n, 0n, BigInt(koffi.address(rights)), 24n, 0n);
  const received = cFunction('long recvmsg(int, void *, int)')(socket, message, MSG_CMSG_CLOEXEC);
  if (received < 0 || rights.readInt32LE(12) !== 1) throw new Error('the launcher sent no listener');
  return rights.readInt32LE(16);
}
