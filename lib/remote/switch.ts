// Starting and stopping the server, and finding out whether it is there.
import { get } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { messageOf, ToriError } from '../errors.ts';
import { forkApart } from '../processes/fork-apart.ts';
import { kill } from '../processes/kill.ts';
import { isLiving, type Owner } from '../processes/owner.ts';
import { type Address, formatAddress, resolveAddress, urlOf } from './address.ts';
import { openPairing } from './pairing.ts';
import { auditRemote, readRemote, updateRemote } from './store.ts';

const PATIENCE_MS = 5000;

export type Started = { address: Address } | { problem: string };

/** The shape of `tori remote status --json`. Times are in milliseconds since 1970. */
export interface Status {
  enabled: boolean;
  /** The server's process is alive, and has just answered. */
  running: boolean;
  listen: string | null;
  url: string | null;
  pid: number | null;
  /** Why it is not running although it is enabled. */
  problem: string | null;
  pairingExpires: number | null;
  devices: { name: string; paired: number }[];
}

/** Without `listen`, the saved address. A server elsewhere keeps running until the new one has started. */
export async function switchOn(listen: string | undefined, by: string): Promise<Address> {
  const before = readRemote();
  const wanted = listen === undefined ? savedAddress(before.listen) : resolveAddress(listen);
  if (formatAddress(wanted) === before.listen) {
    if ((await remoteStatus()).running) return wanted;
    await endServer(before.server);
  }
  await auditRemote(`switch on at ${formatAddress(wanted)}`, by);
  const started = await startServer(wanted);
  if ('problem' in started) {
    throw new ToriError(
      `Could not start the server on ${formatAddress(wanted)}: ${started.problem}. To try another address or port, pass --listen.`,
    );
  }
  await endServer(before.server);
  return started.address;
}

/** Devices stay paired. False if it was off already. */
export async function switchOff(by: string): Promise<boolean> {
  const { enabled, server } = readRemote();
  if (enabled)
    await updateRemote((remote) => Object.assign(remote, { enabled: false, server: undefined, pairing: undefined }));
  await endServer(server);
  if (enabled) await auditRemote('switch off', by);
  return enabled;
}

export async function remoteStatus(): Promise<Status> {
  const remote = readRemote();
  const { enabled, listen, server } = remote;
  let url: string | null = null;
  let problem: string | null = null;
  try {
    if (enabled) {
      const address = urlOf(savedAddress(listen));
      if (!isLiving(server)) problem = 'The server is not running. Start it again with `tori remote on`.';
      else if (await answers(address)) url = address;
      else problem = 'The server does not answer. Restart it with `tori remote on`.';
    }
  } catch (error) {
    problem = messageOf(error);
  }
  return {
    enabled,
    running: url !== null,
    listen: listen ?? null,
    url,
    pid: (url && server?.pid) || null,
    problem,
    pairingExpires: openPairing(remote)?.expires ?? null,
    devices: remote.devices.map(({ name, paired }) => ({ name, paired })),
  };
}

function savedAddress(listen: string | undefined): Address {
  try {
    return resolveAddress(listen);
  } catch (error) {
    throw new ToriError(`The saved address is refused. ${messageOf(error)}`);
  }
}

function startServer(address: Address): Promise<Started> {
  return forkApart(
    'remote',
    [formatAddress(address)],
    (child) =>
      new Promise<Started>((resolve) => {
        child.on('message', resolve);
        child.on('error', (error) => resolve({ problem: error.message }));
        child.on('disconnect', () => resolve({ problem: 'its process ended at once' }));
      }),
  );
}

async function endServer(server: Owner | undefined): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    if (!server || !isLiving(server)) return;
    kill(server.pid, signal);
    const deadline = Date.now() + PATIENCE_MS;
    while (isLiving(server) && Date.now() < deadline) await setTimeout(20);
  }
}

function answers(url: string): Promise<boolean> {
  return new Promise((resolve) => {
    get(url, { agent: false, signal: AbortSignal.timeout(PATIENCE_MS) }, (response) => {
      response.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}
