// How a command reaches a running session: one JSON line each way, over a Unix socket in a private folder.
import fs from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import path from 'node:path';
import { codeOf, messageOf, ToriError } from '../errors.ts';
import { isAlive, knownRuns, type RunInfo } from './runs.ts';

export interface Methods {
  ping(): void;
  /** Gives the source of the taint that it cleared. */
  untaint(): Promise<string | undefined>;
  insert(text: string): void;
}

const LONGEST_REQUEST = 4 * 1024 * 1024;
/** macOS's limit on a socket's path; Linux allows four bytes more. */
const LONGEST_PATH = 103;
const TIMEOUT_MS = 30_000;

export async function serveControl(runFolder: string, methods: Methods): Promise<{ socket: string; close(): void }> {
  const fits = Buffer.byteLength(path.join(runFolder, 'socket')) <= LONGEST_PATH;
  const folder = fits ? runFolder : fs.mkdtempSync('/tmp/tori-');
  const socket = path.join(folder, 'socket');
  const server = createServer(async (client) => {
    let response: object;
    try {
      const { method, params } = JSON.parse(await readLine(client.unref()));
      if (!Object.hasOwn(methods, method)) throw new Error(`There is no method "${method}".`);
      response = { result: await methods[method as keyof Methods](String(params?.[0])) };
    } catch (error) {
      response = { error: messageOf(error) };
    }
    client.end(`${JSON.stringify(response)}\n`);
  });
  await new Promise<void>((resolve, reject) => server.unref().once('error', reject).listen(socket, resolve));
  return {
    socket,
    close() {
      server.close();
      if (!fits) fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function request<Name extends keyof Methods>(
  run: RunInfo,
  method: Name,
  ...params: Parameters<Methods[Name]>
): Promise<Awaited<ReturnType<Methods[Name]>>> {
  const line = JSON.stringify({ method, params });
  if (line.length >= LONGEST_REQUEST)
    throw new ToriError(`That is more than the ${LONGEST_REQUEST / 2 ** 20} MB that a session takes at once.`);
  const socket = connect(run.socket);
  socket.write(`${line}\n`);
  const { result, error } = JSON.parse(await readLine(socket));
  socket.destroy();
  if (error) throw new ToriError(error);
  return result;
}

/** The runs that are still there, among those that `wanted` picks. It clears away what a killed one left behind. */
export async function reachableRuns(wanted: (run: RunInfo) => boolean): Promise<RunInfo[]> {
  const runs: RunInfo[] = [];
  for (const run of knownRuns().filter(wanted)) {
    const failure = isAlive(run) ? undefined : await request(run, 'ping').catch(codeOf);
    if (failure === 'ECONNREFUSED' || failure === 'ENOENT') fs.rmSync(run.folder, { recursive: true, force: true });
    else runs.push(run);
  }
  return runs;
}

function readLine(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = '';
    socket
      .setEncoding('utf8')
      .on('error', reject)
      .on('close', () => reject(new ToriError('The session closed the connection.')));
    socket.setTimeout(TIMEOUT_MS, () =>
      socket.destroy(new ToriError('The session does not answer. If it is suspended, bring it back with fg.')),
    );
    socket.on('data', (chunk: string) => {
      text += chunk;
      if (chunk.endsWith('\n')) resolve(text);
      else if (text.length > LONGEST_REQUEST) socket.destroy();
    });
  });
}
