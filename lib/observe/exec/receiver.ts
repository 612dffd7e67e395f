// Takes each exec from the kernel. Most go on at once, and the rest become a message to the watch.
import { messageOf } from '../../errors.ts';
import type { Start } from '../hookless/start.ts';
import { IOCTL, ioctl, type Notification, proceed } from './kernel.ts';
import type { Cleared, Message, Sieve } from './messages.ts';
import { isMiss } from './miss.ts';
import { readNotification, Request } from './request.ts';
import { Routines } from './routine.ts';

export class Receiver {
  private readonly routines: Routines;
  private readonly bytes = new Uint8Array(80);
  private readonly fields = new DataView(this.bytes.buffer);

  constructor(
    private readonly listener: number,
    private readonly sieve: Sieve,
    private readonly nextCleared: () => Cleared | undefined,
  ) {
    this.routines = new Routines(sieve.ground);
  }

  /** Waits for an exec on the listener, or on a copy of it. False when none came. */
  take(from: number, send: (message: Message) => void): boolean {
    if (ioctl(from, IOCTL.receive, this.bytes.fill(0)) < 0) return false;
    const notification = readNotification(this.fields);
    const message = isMiss(notification.pid, notification.name) ? undefined : this.sift(notification);
    if (!message || message.type === 'noted') proceed(this.listener, notification.id);
    if (message) send(message);
    return true;
  }

  private sift(notification: Notification): Message | undefined {
    const { id, pid } = notification;
    const { patterns } = this.sieve;
    try {
      const request = new Request(notification);
      if (patterns) {
        const line = `${request.name}\0${request.argv.join('\0')}`;
        if (patterns.harmless.test(line)) return undefined;
        if (patterns.noted.test(line)) return { type: 'noted', pid, file: request.name, argv: request.argv };
      }
      const start = request.start();
      const program = !this.isRoutine(start) && request.program();
      return program ? { type: 'held', id, start, setuid: program.setuid } : undefined;
    } catch (error) {
      return { type: 'unreadable', id, pid, reason: messageOf(error) };
    }
  }

  private isRoutine(start: Start): boolean {
    while (!this.routines.has(start)) {
      const cleared = this.nextCleared();
      if (!cleared) return false;
      this.routines.add(cleared.start, cleared.repeats);
    }
    return true;
  }
}
