// The worker thread that takes a session's snapshots. See keeper.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../errors.ts';
import type { JournalRecord } from '../journal/records.ts';
import { returnFreePages } from '../malloc.ts';
import { IDLE, type Message, type Request, type WorkerData } from './protocol.ts';
import { Recorder } from './recorder.ts';
import { aroundSecrets } from './secret-reads.ts';

/** Counted in small files. */
const TIDY_EVERY = 2000;

const { project, logId, asked, turn, stopping } = workerData as WorkerData;
const send = (message: Message): void => parentPort?.postMessage(message);

let reading = aroundSecrets(inTurn);
let worked = 0;
const recorder = new Recorder(project, pass, {
  reading: (file, read) => reading(file, read),
  working,
});
if (logId) recorder.takeOver(logId);
try {
  recorder.warmUp(!asked);
} catch {
  // The first request meets the same failure, and has someone to tell.
}

parentPort?.on('message', (request: Request) => {
  endIfAsked();
  const { method, args, session, values } = request;
  try {
    reading = aroundSecrets(inTurn);
    recorder.session = session;
    for (const value of values) recorder.secrets.add(value);
    send({ type: 'answer', value: Reflect.apply(recorder[method], recorder, args) });
  } catch (error) {
    send({ type: 'answer', error: messageOf(error) });
  }
});

function pass(record: JournalRecord): void {
  send({ type: 'record', record });
  if (record.type === 'change') working(record.files.length);
}

function working(amount: number): void {
  endIfAsked();
  if ((worked += amount) < TIDY_EVERY) return;
  worked = 0;
  returnFreePages();
}

function endIfAsked(): void {
  if (Atomics.load(stopping, 0)) process.exit();
}

function inTurn<Result>(file: string, read: () => Result): Result {
  if (!turn) return read();
  send({ type: 'secret', file });
  Atomics.wait(turn, 0, IDLE);
  try {
    return read();
  } finally {
    Atomics.store(turn, 0, IDLE);
    Atomics.notify(turn, 0);
  }
}
