// Who is at the other end of a Unix socket, as the kernel saw it when the connection was made.
import type { Socket } from 'node:net';
import { cFunction } from '../libc.ts';

const LINUX = { SOL_SOCKET: 1, SO_PEERCRED: 17 };
const MACOS = { SOL_LOCAL: 0, LOCAL_PEERCRED: 1, LOCAL_PEERPID: 2 };

const getsockopt = cFunction('int getsockopt(int, int, int, void *, void *)');

export interface Peer {
  /** 0 for a process that cannot be seen from here. */
  pid: number;
  uid: number;
}

export function peerOf(socket: Socket): Peer | undefined {
  // Node has no public way to a socket's descriptor.
  const fd = (socket as unknown as { _handle?: { fd: number } })._handle?.fd ?? -1;
  const option = (level: number, name: number, words: number): Uint32Array | undefined => {
    const value = new Uint32Array(words);
    return getsockopt(fd, level, name, value, Uint32Array.of(value.byteLength)) === 0 ? value : undefined;
  };
  // struct ucred is { pid, uid, gid }, and struct xucred starts with { version, uid }.
  const [pid, uid] =
    process.platform === 'linux'
      ? (option(LINUX.SOL_SOCKET, LINUX.SO_PEERCRED, 3) ?? [])
      : [option(MACOS.SOL_LOCAL, MACOS.LOCAL_PEERPID, 1)?.[0], option(MACOS.SOL_LOCAL, MACOS.LOCAL_PEERCRED, 19)?.[1]];
  return pid === undefined || uid === undefined ? undefined : { pid, uid };
}
