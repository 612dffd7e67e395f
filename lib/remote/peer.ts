// An agent on this machine can reach the server, and may have seen a code on a screen or a credential in a browser's files.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import { attempt } from '../errors.ts';
import { pidsInProc } from '../processes/table.ts';
import { isPerson } from '../runs/person.ts';
import { isLoopback } from './address.ts';
import { Rejection } from './rejection.ts';

const judged = new WeakMap<Socket, Promise<boolean>>();

/** Throws if the other end of the connection is a process inside a session. */
export async function refuseSessions(socket: Socket): Promise<void> {
  if (!judged.has(socket)) judged.set(socket, isFromSession(socket));
  if (await judged.get(socket)) throw new Rejection(403, "This connection comes from inside an agent's session.");
}

async function isFromSession({ remoteAddress, remotePort, localAddress, localPort }: Socket): Promise<boolean> {
  if (!remoteAddress || !remotePort || !localPort) return true;
  if (!isLoopback(remoteAddress) && remoteAddress !== localAddress) return false;
  // Linux can leave a row out of a table that changes while it is read, hence the second look.
  const holders =
    process.platform === 'linux'
      ? (holdersInProc(remotePort, localPort) ?? holdersInProc(remotePort, localPort))
      : await holdersByLsof(remotePort);
  return !holders?.every((pid) => isPerson(pid));
}

/** Undefined if the sender has already let go of its end, as it would to hide. Another user's processes are not listed. */
function holdersInProc(from: number, to: number): number[] | undefined {
  const portOf = (address = ''): number => parseInt(address.slice(-4), 16);
  const names = ['tcp', 'tcp6']
    .flatMap((table) => attempt(() => fs.readFileSync(`/proc/net/${table}`, 'utf8').split('\n')) ?? [])
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => portOf(row[1]) === from && portOf(row[2]) === to && row[9] !== '0')
    .map((row) => `socket:[${row[9]}]`);
  if (names.length === 0) return undefined;
  const holds = (pid: number): boolean | undefined =>
    attempt(() => fs.readdirSync(`/proc/${pid}/fd`))?.some((fd) =>
      names.includes(attempt(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ''),
    );
  return pidsInProc().filter(holds);
}

async function holdersByLsof(port: number): Promise<number[]> {
  // This process holds the other end, so lsof always finds one and succeeds.
  const { stdout } = await promisify(execFile)('/usr/sbin/lsof', ['-nPt', `-iTCP:${port}`]);
  return stdout.split('\n').map(Number).filter(Boolean);
}
