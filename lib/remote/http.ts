// What every request must pass, and what every response carries.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { messageOf, ToriError } from '../errors.ts';
import { Refusal } from '../protocol/refusal.ts';
import { LIMITS } from './limits.ts';
import { Rejection } from './rejection.ts';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

export function checkOrigin(
  { method, headersDistinct: { host = [], origin } }: IncomingMessage,
  hosts: string[],
): void {
  if (!hosts.includes(host.join().toLowerCase())) throw new Rejection(403, `Open this page as http://${hosts[0]}/.`);
  // Browsers leave it out only of a GET from the page itself.
  if (origin ? origin.join() !== `http://${host.join().toLowerCase()}` : method !== 'GET')
    throw new Rejection(403, "The request does not come from tori's own page.");
}

/** Node holds a body to the length that it declares, so nothing over the limit is ever read. */
export async function readBody<Body>(request: IncomingMessage, schema: v.GenericSchema<unknown, Body>): Promise<Body> {
  const { 'content-length': length, 'content-type': type = '' } = request.headers;
  if (length === undefined) throw new Rejection(411, 'A request must state its Content-Length.');
  if (Number(length) > LIMITS.bodyBytes) throw new Rejection(413, `A body may have ${LIMITS.bodyBytes} bytes at most.`);
  if (!/^application\/json\s*(;|$)/i.test(type)) throw new Rejection(415, 'The body must be application/json.');
  const body = await json(request).catch(() => {
    throw new Rejection(400, 'The body is not JSON.');
  });
  const { success, output, issues } = v.safeParse(schema, body);
  if (success) return output;
  throw new Rejection(400, `In the body, ${v.getDotPath(issues[0]) ?? 'the object'} is missing or of the wrong type.`);
}

export function begin(response: ServerResponse, type: string, status: number = 200): ServerResponse {
  return response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` });
}

export function sendJson(response: ServerResponse, value: object, status?: number): void {
  begin(response, 'application/json', status).end(JSON.stringify(value));
}

export function sendFailure(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = statusOf(error);
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (status === 429) response.setHeader('retry-after', LIMITS.windowMs / 1000);
  // Whatever else it sends is not worth reading.
  response.setHeader('connection', 'close');
  sendJson(response, { error: messageOf(error) }, status);
}

function statusOf(error: unknown): number {
  if (error instanceof Rejection) return error.status;
  if (error instanceof Refusal) return error.code === 'forbidden' ? 403 : error.code === 'unknown' ? 404 : 400;
  return error instanceof ToriError ? 409 : 500;
}
