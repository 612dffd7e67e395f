// A running session's socket, in a private folder. What is said on it is lib/protocol, which loads at the first connection.
import { once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import path from 'node:path';
import { codeOf } from '../errors.ts';
import type { Served } from '../protocol/handlers/context.ts';
import { isAlive, knownRuns, type RunInfo, tokenFile } from '../runs/folders.ts';
import { randomToken } from '../token.ts';

/** macOS's limit on a socket's path; Linux allows four bytes more. */
const LONGEST_PATH = 103;
/** Past this, a caller does not even get a refusal: the gate needs descriptors too. */
const MOST_CONNECTIONS = 128;

export async function serveControl(
  runFolder: string,
  served: () => Served,
): Promise<{ socket: string; close(): void }> {
  const fits = Buffer.byteLength(path.join(runFolder, 'socket')) <= LONGEST_PATH;
  const folder = fits ? runFolder : fs.mkdtempSync('/tmp/tori-');
  const socket = path.join(folder, 'socket');
  // In a file alone: a variable would be printed by `env`, and some agents strip it from their MCP servers.
  const token = `tori_${randomToken()}`;
  fs.writeFileSync(tokenFile(runFolder), token, { mode: 0o600 });
  let answer: Promise<(client: Socket) => Promise<void>> | undefined;
  const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }, (client) => {
    client.unref().on('error', () => {});
    answer ??= import('../protocol/serve.ts').then(({ answerer }) => answerer(served(), token));
    answer.then((take) => take(client)).catch(() => client.destroy());
  });
  server.maxConnections = MOST_CONNECTIONS;
  await new Promise<void>((resolve, reject) => server.unref().on('error', reject).listen(socket, resolve));
  return {
    socket,
    close() {
      server.close();
      if (!fits) fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The runs that are still there, among those that `wanted` picks. It clears away what a killed one left behind. */
export async function reachableRuns(wanted: (run: RunInfo) => boolean): Promise<RunInfo[]> {
  const runs: RunInfo[] = [];
  for (const run of knownRuns().filter(wanted)) {
    const failure = isAlive(run) ? undefined : await knock(run).catch(codeOf);
    if (failure === 'ECONNREFUSED' || failure === 'ENOENT') fs.rmSync(run.folder, { recursive: true, force: true });
    else runs.push(run);
  }
  return runs;
}

async function knock(run: RunInfo): Promise<undefined> {
  const socket = connect(run.socket);
  await once(socket, 'connect');
  socket.destroy();
}
