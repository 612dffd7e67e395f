// The worker thread that takes a session's snapshots. See keeper.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../errors.ts';
import { isSecretFile, mayHoldToken } from '../secrets/files.ts';
import { loadSettings } from '../settings/settings.ts';
import { IDLE, type Message, type Request, type WorkerData } from './protocol.ts';
import { toText } from './raw-path.ts';
import { Recorder } from './recorder.ts';

/** How many small files a scan gets through before a person would notice the wait. */
const SHORT_SCAN = 3000;

const { project, logId, asked, turn, stopping } = workerData as WorkerData;
const send = (message: Message): void => parentPort?.postMessage(message);

const recorder = new Recorder(project, (record) => send({ type: 'record', record }), { reading, working }, logId);
let worked = 0;
let patterns = loadSettings().secretWatch.patterns;
try {
  recorder.warmUp(!asked);
} catch {
  // The first request meets the same failure, and has someone to tell.
}

parentPort?.on('message', (request: Request) => {
  endIfAsked();
  const { method, args, session, values } = request;
  try {
    patterns = loadSettings().secretWatch.patterns;
    recorder.session = session;
    for (const value of values) recorder.secrets.add(value);
    send({ type: 'answer', value: Reflect.apply(recorder[method], recorder, args) });
  } catch (error) {
    send({ type: 'answer', error: messageOf(error) });
  }
});

function endIfAsked(): void {
  if (Atomics.load(stopping, 0)) process.exit();
}

function working(amount: number): void {
  endIfAsked();
  if (worked <= SHORT_SCAN && (worked += amount) > SHORT_SCAN) send({ type: 'large' });
}

function reading<Result>(raw: string, read: () => Result): Result {
  const file = toText(raw);
  if (!turn || !(isSecretFile(file, patterns) || mayHoldToken(file))) return read();
  send({ type: 'secret', file });
  Atomics.wait(turn, 0, IDLE);
  try {
    return read();
  } finally {
    Atomics.store(turn, 0, IDLE);
    Atomics.notify(turn, 0);
  }
}
