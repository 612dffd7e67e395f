// What hooks/relay.sh does, for a plugin inside an agent's own process.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';

const SILENT =
  'tori is not answering, so this call did not run. Stop, and tell the person to start again with tori wrap.';

/** Sends one payload, and gives the answer with its sign. */
type Line = (payload: string) => Promise<string>;

/** The lines that wait for another payload, by hook and run. Making one costs more than the gate does. */
const idle = new Map<string, Set<Line>>();

/** It rejects on any failure. */
export async function relay(relayFile: string, hook: string, payload: unknown): Promise<string> {
  return relayJson(relayFile, hook, JSON.stringify(payload));
}

/** The same for a payload that is JSON already. */
export async function relayJson(relayFile: string, hook: string, json: string): Promise<string> {
  let answer: string;
  try {
    // Read each time: a run whose folder is gone has lost its git settings too, and must let nothing through.
    const address = readFileSync(relayFile, 'utf8').trimEnd();
    const lines = idle.get(`${hook} ${address}`) ?? new Set();
    idle.set(`${hook} ${address}`, lines);
    const [line = await open(address, hook, (closed) => lines.delete(closed))] = lines;
    lines.delete(line);
    answer = await line(`${json}\0`);
    lines.add(line);
  } catch {
    throw new Error(SILENT);
  }
  if (answer.startsWith('+')) return answer.slice(1);
  throw new Error(answer.slice(1));
}

async function open(address: string, hook: string, onClose: (line: Line) => void): Promise<Line> {
  const [port, greeting, proof, patience] = address.split(' ');
  const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true }).setEncoding('utf8');
  let awaited: { end: string; text: string; resolve(text: string): void; reject(): void } | undefined;
  socket.on('error', () => socket.destroy());
  socket.on('close', () => (onClose(line), awaited?.reject()));
  socket.on('data', (chunk: string) => {
    if (awaited && (awaited.text += chunk).includes(awaited.end)) awaited.resolve(awaited.text);
  });

  const exchange = (text: string, end: string): Promise<string> => {
    // While it runs, this timer is what keeps the agent's process alive.
    const timer = setTimeout(() => socket.destroy(), Number(patience) * 1000);
    return new Promise<string>((resolve, reject) => {
      awaited = { end, text: '', resolve, reject };
      if (socket.destroyed) reject();
      else socket.write(text);
    }).finally(() => clearTimeout(timer));
  };
  const line: Line = async (payload) => (await exchange(payload, '\0')).trimStart().slice(0, -1);

  if ((await exchange(`${greeting} ${hook}\n`, '\n')) !== `${proof}\n`) socket.destroy();
  socket.unref();
  return line;
}
