// A thread that takes each exec from the kernel at once: until then, a signal would make the exec fail.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { cPoll, POLLIN, pollRequest } from './kernel.ts';
import type { Cleared, Setup } from './messages.ts';
import { Receiver } from './receiver.ts';

const { listener, stop, sieve } = workerData as Setup;
const port = parentPort as MessagePort;
const receiver = new Receiver(listener, sieve, () => receiveMessageOnPort(port)?.message as Cleared | undefined);
const wanted = pollRequest([listener, stop]);

port.postMessage('ready');
port.once('message', () => {
  while (isWaiting()) {
    const message = receiver.take();
    if (message) port.postMessage(message);
  }
  port.postMessage('done');
});

/** False once tori says stop, or nothing is left under the filter. */
function isWaiting(): boolean {
  while (cPoll(wanted, 2, -1) < 0);
  const [events, stopped] = [(wanted[1] ?? 0) >>> 16, (wanted[3] ?? 0) >>> 16];
  return !stopped && (events & POLLIN) !== 0;
}
