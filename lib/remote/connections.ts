// Whose each open connection is, so that revoking can close it and strangers cannot crowd a device out.
import type { Socket } from 'node:net';
import { LIMITS } from './limits.ts';
import type { Device } from './store.ts';

export class Connections {
  /** To the hash of the device's credential. Oldest first. */
  readonly #owners = new Map<Socket, string | undefined>();

  /** Past the limit, the same owner's oldest connection makes room. */
  assign(socket: Socket, device?: Device): void {
    if (socket.destroyed) return;
    if (!this.#owners.has(socket)) socket.once('close', () => this.#owners.delete(socket));
    this.#owners.set(socket, device?.hash);
    const same = [...this.#owners].filter(([, owner]) => owner === device?.hash);
    for (const [oldest] of same.slice(0, -LIMITS.connections)) this.#close(oldest);
  }

  closeRevoked(paired: Device[]): void {
    for (const [socket, owner] of this.#owners)
      if (owner !== undefined && !paired.some(({ hash }) => hash === owner)) this.#close(socket);
  }

  #close(socket: Socket): void {
    this.#owners.delete(socket);
    socket.destroy();
  }
}
