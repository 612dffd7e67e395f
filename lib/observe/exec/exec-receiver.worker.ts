// A thread that takes each exec from the kernel at once: until then, a signal would make the exec fail.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { errno } from '../../libc.ts';
import { ENOTTY, eventsOn, POLLHUP, SYS, syscall } from './kernel.ts';
import type { Cleared, Message, Setup } from './messages.ts';
import { Receiver } from './receiver.ts';

const { listener, line, sieve } = workerData as Setup;
const port = parentPort as MessagePort;
const receiver = new Receiver(listener, sieve, () => receiveMessageOnPort(port)?.message as Cleared | undefined);
const send = (message: Message): void => port.postMessage(message);
/** The line is cut, or nothing is left under the filter. */
const isOver = (): boolean => errno() === ENOTTY || (eventsOn(listener) & POLLHUP) !== 0;

port.postMessage(syscall(SYS.gettid, 0, 0, 0));
port.once('message', () => {
  while (receiver.take(line, send) || !isOver());
  port.postMessage('done');
});
