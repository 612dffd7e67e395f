// The server says which device is calling. What a device may do is for the table of methods to say.
import fs from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import * as v from 'valibot';
import { packageFile } from '../package-root.ts';
import { callMethod } from '../protocol/call.ts';
import type { Caller } from '../protocol/caller.ts';
import { type Address, hostHeaders, isLoopback } from './address.ts';
import type { Connections } from './connections.ts';
import { deviceWith } from './devices.ts';
import { begin, checkOrigin, readBody, sendFailure, sendJson } from './http.ts';
import { rateLimiter } from './limits.ts';
import { finishPairing, requirePairing } from './pairing.ts';
import { refuseSessions } from './peer.ts';
import { Rejection } from './rejection.ts';
import type { Device } from './store.ts';
import { streamView } from './watch.ts';

type Route = (request: IncomingMessage, response: ServerResponse) => unknown;

const PAIR = v.object({ code: v.string(), name: v.string() });
const CALL = v.object({ method: v.string(), params: v.optional(v.unknown()) });

export function router(address: Address, connections: Connections): RequestListener {
  const [hosts, count] = [hostHeaders(address), rateLimiter()];

  async function callerOf(request: IncomingMessage): Promise<Caller> {
    if (deviceOf(request)) await refuseSessions(request.socket);
    // Again, since it may have been revoked meanwhile.
    const device = deviceOf(request);
    if (!device) throw new Rejection(401, 'This device is not paired.');
    connections.assign(request.socket, device);
    return { role: 'device', name: device.name };
  }

  const routes: Record<string, Route> = {
    'GET /': file('index.html', 'text/html'),
    'GET /main.js': file('main.js', 'text/javascript'),
    'GET /style.css': file('style.css', 'text/css'),
    'GET /watch': async (request, response) => streamView(await callerOf(request), response),
    async 'POST /call'(request, response) {
      await callerOf(request);
      const { method, params } = await readBody(request, CALL);
      sendJson(response, { result: await callMethod(await callerOf(request), method, params) });
    },
    async 'POST /pair'(request, response) {
      const { code, name } = await readBody(request, PAIR);
      requirePairing();
      await refuseSessions(request.socket);
      sendJson(response, { result: await finishPairing(code, name, request.socket.remoteAddress ?? '') });
    },
  };

  return async (request, response) => {
    try {
      const peer = request.socket.remoteAddress ?? '';
      // A program here can send from any loopback address.
      count(deviceOf(request)?.hash ?? (isLoopback(peer) ? 'loopback' : peer));
      checkOrigin(request, hosts);
      const route = routes[`${request.method} ${request.url?.split('?')[0]}`];
      if (!route) throw new Rejection(404, 'There is nothing here.');
      await route(request, response);
    } catch (error) {
      sendFailure(response, error);
    }
  };
}

/** Not a cookie, which the browser would also hand to whatever an agent serves on another port. */
function deviceOf({ headers }: IncomingMessage): Device | undefined {
  const credential = /^Bearer (\S+)$/i.exec(headers.authorization ?? '')?.[1];
  return credential === undefined ? undefined : deviceWith(credential);
}

function file(name: string, type: string): Route {
  const content = fs.readFileSync(packageFile(`dist/page/${name}`));
  return (_request, response) => begin(response, type).end(content);
}
