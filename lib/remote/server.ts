import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ownerOf } from '../processes/owner.ts';
import { type Address, formatAddress, mayConnect, resolveAddress } from './address.ts';
import { Connections } from './connections.ts';
import { LIMITS } from './limits.ts';
import { router } from './routes.ts';
import { currentRemote, remoteFolder, updateRemote } from './store.ts';

const CHECK_MS = 500;

/** Listens, and records this process as the server. It serves until the store says otherwise, or `stop` is called. */
export async function serveRemote(listen: string): Promise<{ address: Address; stop(): void }> {
  const { host, port } = resolveAddress(listen);
  const connections = new Connections();
  const server = createServer({
    maxHeaderSize: LIMITS.headerBytes,
    headersTimeout: LIMITS.requestMs,
    requestTimeout: LIMITS.requestMs,
    connectionsCheckingInterval: CHECK_MS,
  });
  server.on('connection', (socket) =>
    mayConnect(socket.remoteAddress ?? '') ? connections.assign(socket) : socket.destroy(),
  );
  await once(server.listen(port, host), 'listening');
  const address = { host, port: (server.address() as AddressInfo).port };
  server.on('request', router(address, connections));
  await updateRemote((remote) =>
    Object.assign(remote, { enabled: true, listen: formatAddress(address), server: ownerOf(process.pid) }),
  );

  function follow(): void {
    const { enabled, server: named, devices } = currentRemote();
    if (enabled && named?.pid === process.pid) connections.closeRevoked(devices);
    else stop();
  }
  function stop(): void {
    clearInterval(timer);
    unwatch.abort();
    server.close().closeAllConnections();
  }
  const [timer, unwatch] = [setInterval(follow, CHECK_MS), new AbortController()];
  try {
    fs.watch(remoteFolder(), { signal: unwatch.signal }, follow).on('error', follow);
  } catch {
    // With no watches left on the machine, the timer does it.
  }
  return { address, stop };
}
