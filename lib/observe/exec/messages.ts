// What passes between the exec watch and its receiver.
import type { Repeats, Start } from '../hookless/start.ts';
import type { OpenGround } from './routine.ts';

export interface Setup {
  listener: number;
  /** A copy of it, which tori takes away when the thread is to end. */
  line: number;
  sieve: Sieve;
}

export interface Sieve {
  ground: OpenGround;
  patterns?: Patterns;
}

/** Each is matched against the file as it was named and its arguments, joined by NULs. */
export interface Patterns {
  /** These go on at once. */
  harmless: RegExp;
  /** So do these, and the watch hears of them afterwards. */
  noted: RegExp;
}

export type Noted = Pick<Start, 'pid' | 'file' | 'argv'>;

/** A process that waits in an exec. */
export interface Held {
  type: 'held';
  id: bigint;
  start: Start;
  setuid: boolean;
}

/** The one message to the receiver. */
export interface Cleared {
  start: Start;
  repeats: Repeats;
}

export type Message =
  Held | { type: 'unreadable'; id: bigint; pid: number; reason: string } | ({ type: 'noted' } & Noted);
