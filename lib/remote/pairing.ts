// One code at a time, made at the machine and exchanged by a device for a credential of its own.
import { randomInt } from 'node:crypto';
import { sha256 } from '../hash.ts';
import { addDevice } from './devices.ts';
import { Rejection } from './rejection.ts';
import { auditRemote, currentRemote, type Remote, updateRemote } from './store.ts';

export const CODE_MINUTES = 5;
const WRONG_TRIES = 5;
/** Crockford's base 32, which has no letters that look like digits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** 60 bits: whoever reads the hash cannot find the code while it lives. */
const CODE_LENGTH = 12;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._'’-]{0,39}$/u;

/** Replaces any earlier code. */
export async function startPairing(by: string): Promise<{ code: string; expires: number }> {
  const code = Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  await auditRemote('start pairing', by);
  const expires = Date.now() + CODE_MINUTES * 60_000;
  await updateRemote((remote) => (remote.pairing = { hash: sha256(code), expires, wrong: 0 }));
  return { code: code.replace(/(.{4})\B/g, '$1-'), expires };
}

export function openPairing({ enabled, pairing }: Remote): Remote['pairing'] {
  const left = (pairing?.expires ?? 0) - Date.now();
  // The upper bound is for a clock that was put back.
  return enabled && left > 0 && left <= CODE_MINUTES * 60_000 ? pairing : undefined;
}

/** With no code to guess, a stranger makes the server take no lock and write nothing. */
export function requirePairing(remote: Remote = currentRemote()): NonNullable<Remote['pairing']> {
  const pairing = openPairing(remote);
  if (pairing) return pairing;
  throw new Rejection(403, 'No code is waiting: it was used, burnt or too old. Run tori remote pair for a new one.');
}

/** Tries are judged and counted under the store's lock, so racing gains none. */
export async function finishPairing(
  typed: string,
  wanted: string,
  peer: string,
): Promise<{ name: string; credential: string }> {
  const name = wanted.normalize().trim().replace(/ +/g, ' ');
  if (!NAME.test(name)) throw new Rejection(400, "A name has up to 40 letters, digits, spaces and . _ - '");
  const code = typed.toUpperCase().replace(/[\s-]/g, '').replace(/[IL]/g, '1').replace(/O/g, '0');
  const outcome = await updateRemote((remote) => {
    const pairing = requirePairing(remote);
    const isRight = pairing.hash === sha256(code);
    if (isRight || ++pairing.wrong >= WRONG_TRIES) delete remote.pairing;
    return isRight ? addDevice(remote, name) : WRONG_TRIES - pairing.wrong;
  });
  if (typeof outcome !== 'number') {
    // If this fails, nobody ever learns the credential.
    await auditRemote(`pair ${outcome.name}`, `the code, from ${peer}`);
    return outcome;
  }
  await auditRemote(outcome > 0 ? 'pair' : 'pair, and burn the code', `a wrong code, from ${peer}`, 'deny');
  const next = outcome > 0 ? `Tries left: ${outcome}.` : 'That was the last try. Run tori remote pair for a new one.';
  throw new Rejection(403, `Wrong code. ${next}`);
}
