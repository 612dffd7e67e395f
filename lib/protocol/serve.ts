// A session's side of its socket. It shares a thread with the gate, so the limits come before any work.
import type { Socket } from 'node:net';
import { messageOf } from '../errors.ts';
import { allowance } from './allowance.ts';
import { attribute } from './attribute.ts';
import { callMethod } from './call.ts';
import type { Caller } from './caller.ts';
import { parseRequest, readLine, type Response } from './frame.ts';
import type { Served } from './handlers/context.ts';
import { identify } from './identify.ts';
import { LIMITS } from './limits.ts';
import { peerOf } from './peer.ts';
import { Refusal } from './refusal.ts';

/** How long a caller may take to read its answer. */
const LINGER_MS = 5000;

/** Gives the function that takes each connection. */
export function answerer(served: Served, token: string): (client: Socket) => Promise<void> {
  const hasRoom = allowance();
  let open = 0;

  const admit = async (client: Socket): Promise<{ caller: Caller; method: string; params: unknown } | undefined> => {
    if (open > LIMITS.connections)
      throw new Refusal('too-many', `A session takes ${LIMITS.connections} requests at a time. Wait for an answer.`);
    if (!hasRoom(1)) throw tooOften();
    const peer = peerOf(client);
    const line = await readLine(client, LIMITS.requestBytes, LIMITS.requestMs);
    if (!line) return undefined;
    if (!hasRoom(Math.floor(line.length / LIMITS.bytesPerRequest))) throw tooOften();
    const { method, params, token: given } = parseRequest(line);
    return { caller: identify(peer, given, served.run(), token), method, params };
  };

  const respond = async (client: Socket): Promise<Response | undefined> => {
    const call = await admit(client).catch((error) => {
      attribute(undefined, undefined, { refused: messageOf(error), parts: served.session.parts }).catch(() => {});
      throw error;
    });
    if (!call) return undefined;
    const gone = new AbortController();
    for (const event of ['end', 'close']) client.once(event, () => gone.abort());
    // The end of the stream is seen only while it flows. Anything else that comes breaks the rule of one line.
    client.once('data', () => client.pause()).resume();
    return {
      result: (await callMethod(call.caller, call.method, call.params, { ...served, signal: gone.signal })) ?? null,
    };
  };

  return async (client) => {
    open++;
    const response = await respond(client).catch(failure);
    open--;
    if (!response) return void client.destroy();
    // To close on a caller that is still writing would lose it the answer. Its own end is seen only while the stream flows.
    client.end(`${JSON.stringify(response)}\n`);
    client.on('data', () => client.bytesRead > 2 * LIMITS.requestBytes && client.pause()).resume();
    const linger = setTimeout(() => client.destroy(), LINGER_MS).unref();
    client.once('close', () => clearTimeout(linger));
  };
}

function tooOften(): Refusal {
  return new Refusal('too-many', `A session takes ${LIMITS.perSecond} requests a second. Wait, and try again.`);
}

function failure(error: unknown): Response {
  return { error: { code: error instanceof Refusal ? error.code : 'failed', message: messageOf(error) } };
}
