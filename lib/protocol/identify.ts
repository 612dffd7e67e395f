import { timingSafeEqual } from 'node:crypto';
import { lineage } from '../processes/family.ts';
import { isRun, type RunInfo } from '../runs/folders.ts';
import { isPerson } from '../runs/person.ts';
import type { Caller } from './caller.ts';
import { sessionCaller } from './local.ts';
import type { Peer } from './peer.ts';
import { Refusal } from './refusal.ts';

/** Who calls on this run's socket. Any process of the user can read a token, so the process must fit it too. */
export function identify(peer: Peer | undefined, given: string | undefined, run: RunInfo, token: string): Caller {
  if (!peer || peer.uid !== process.getuid?.()) throw new Refusal('forbidden', 'This session belongs to another user.');
  if (given === undefined) {
    if (isPerson(peer.pid)) return { role: 'person' };
    throw new Refusal(
      'forbidden',
      "A process inside a session must give that session's token, on that session's socket.",
    );
  }
  if (isSame(given, token) && lineage(peer.pid).find(isRun)?.pid === run.pid) return sessionCaller(run);
  throw new Refusal(
    'forbidden',
    'A token counts only on the socket of its own session, and from a process of that session.',
  );
}

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}
