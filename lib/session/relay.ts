// The server side of hooks/relay.sh. Loopback TCP is the one channel that bash opens without starting a program.
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { lastWordOn } from '../errors.ts';
import { packageFile } from '../package-root.ts';
import { randomToken } from '../token.ts';

/** How long a question may wait for the person. Every hook waits a little longer, so that tori's deny comes first. */
export const QUESTION_SECONDS = 3600;
export const HOOK_SECONDS = QUESTION_SECONDS + 120;

const MAX_GREETING = 200;
const MAX_PAYLOAD = 256 * 1024 * 1024;
const GREETING_MS = 10_000;

/** Answers one hook. A rejection blocks the call with its message. */
export type HookHandler = (hook: string, payload: string) => Promise<string>;

interface Keys {
  greeting: string;
  proof: string;
}

/** Listens for hooks, and writes the private file that tells them how to get in. It returns the way to stop. */
export async function serveRelay(file: string, handle: HookHandler): Promise<() => void> {
  const keys = { greeting: randomToken(), proof: randomToken() };
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    greet(socket, keys, (hook) => receive(socket, hook, handle));
  });
  await new Promise<void>((resolve, reject) => server.unref().once('error', reject).listen(0, '127.0.0.1', resolve));
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  try {
    const { port } = server.address() as AddressInfo;
    writeFileSync(file, `${port} ${keys.greeting} ${keys.proof} ${QUESTION_SECONDS + 60}\n`, { mode: 0o600 });
  } catch (error) {
    close();
    throw error;
  }
  return close;
}

/** The command that relays a hook's stdin to the run that wrote `file`. */
export function relayCommand(file: string, hook: string): [file: string, ...args: string[]] {
  return ['/bin/bash', '-p', packageFile('hooks/relay.sh'), file, hook];
}

/** Any user of the machine can connect, so a caller that does not know the greeting is dropped unheard. */
function greet(socket: Socket, keys: Keys, next: (hook: string) => void): void {
  const timer = setTimeout(() => socket.destroy(), GREETING_MS).unref();
  let line = '';
  socket.on('data', function onData(chunk) {
    line += chunk.toString('latin1', 0, MAX_GREETING);
    if (!line.endsWith('\n') && line.length < MAX_GREETING) return;
    clearTimeout(timer);
    socket.off('data', onData);
    const [greeting, hook] = line.trimEnd().split(' ');
    if (greeting !== keys.greeting || !hook) return void socket.destroy();
    next(hook);
    socket.write(`${keys.proof}\n`);
  });
}

/** A plugin keeps its connection, and sends another payload after each answer. */
function receive(socket: Socket, hook: string, handle: HookHandler): void {
  const chunks: Buffer[] = [];
  let size = 0;
  socket.on('data', async function onData(chunk) {
    size += chunk.length;
    if (size <= MAX_PAYLOAD) chunks.push(chunk);
    // The blank carries an acknowledgement, for which the sender's last small write would otherwise wait 40 ms.
    if (chunk.at(-1) !== 0) return void socket.write(' ');
    socket.off('data', onData);
    let answer: string;
    try {
      if (size > MAX_PAYLOAD) throw new Error(`it is larger than ${MAX_PAYLOAD / 2 ** 20} MB`);
      answer = `+${await handle(hook, Buffer.concat(chunks).toString('utf8', 0, size - 1))}`;
    } catch (error) {
      answer = `-tori stopped this call: ${lastWordOn(error)}`;
    }
    socket.write(`${answer}\0`);
    receive(socket, hook, handle);
  });
}
