// The real server on a free loopback port, a client that can send anything, and real things to answer.
import fs from 'node:fs';
import http from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { saveDraft } from '../../lib/approvals/drafts.ts';
import { parkAsk } from '../../lib/inbox/asks.ts';
import { currentRemote } from '../../lib/remote/store.ts';
import { isLiving } from '../../lib/processes/owner.ts';
import { sandbox } from '../support/sandbox.ts';

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

export function machine(box = sandbox()) {
  const file = path.join(box.home, '.local/state/tori/remote/remote.json');
  onTestFinished(() => {
    const { server } = currentRemote();
    if (isLiving(server)) process.kill(server.pid, 'SIGKILL');
  });
  return {
    ...box,
    file,
    remote: (...args) => box.tori(['remote', ...args]),
    status: async () => JSON.parse((await box.tori(['remote', 'status', '--json'], { reject: true })).stdout),
    stored: () => JSON.parse(fs.readFileSync(file, 'utf8')),
    audit: () => fs.readFileSync(path.join(box.home, '.local/state/tori/audit.log'), 'utf8'),
  };
}

export async function server(base = sandbox()) {
  const box = machine(base);
  const { stdout } = await box.tori(['remote', 'on', '--listen', 'localhost:0'], { reject: true });
  const { origin, host, port } = new URL(/http:\S+/.exec(stdout)[0]);
  const open = (route, { body, credential, headers } = {}) =>
    new Promise((resolve, reject) => {
      const all = {
        origin,
        'content-type': 'application/json',
        authorization: credential && `Bearer ${credential}`,
        ...headers,
      };
      const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
      http
        .request(origin + route, { method: body === undefined ? 'GET' : 'POST', headers: given, agent: false }, resolve)
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const send = async (route, options) => {
    const response = await open(route, options);
    const text = Buffer.concat(await response.toArray()).toString();
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, text, ...(isJson && JSON.parse(text)) };
  };
  const code = async () => /\w{4}-\w{4}-\w{4}/.exec((await box.remote('pair')).stdout)[0];
  const offer = (code, name = 'Phone') => send('/pair', { body: { code, name } });
  const socket = () => connect(Number(port), '127.0.0.1').on('error', () => {});
  return {
    ...box,
    origin,
    host,
    send,
    code,
    offer,
    socket,
    pair: async (name) => (await offer(await code(), name)).result.credential,
    call: (credential, method, params) => send('/call', { credential, body: { method, params } }),
    async watch(credential) {
      const stream = { text: '', closed: false };
      (await open('/watch', { credential }))
        .on('data', (chunk) => (stream.text += chunk))
        .on('error', () => {})
        .on('close', () => (stream.closed = true));
      return stream;
    },
    /** Sends the bytes, and gives all that comes back before the connection closes. */
    raw: (bytes, { end = true } = {}) =>
      new Promise((resolve) => {
        let reply = '';
        const client = socket().on('data', (chunk) => (reply += chunk));
        client.on('close', () => resolve(reply))[end ? 'end' : 'write'](bytes);
      }),
  };
}

/** Parks an ask as a worker does. `answer` is what the worker would get. */
export function ask(box, command, { session = 'a1b2c3d4', taint } = {}) {
  const withdraw = new AbortController();
  const question = { tool: 'Bash', what: command, why: 'Deletes files outside the project', class: 'exec' };
  const answer = parkAsk(
    { ...question, snapshot: 'No snapshot can undo this.', deadlineMs: 600_000, signal: withdraw.signal },
    { command, cwd: box.project },
    { session, agent: 'claude', project: box.project, taint },
  );
  const end = () => (withdraw.abort(), answer);
  onTestFinished(end);
  return { answer, end };
}

export function draft(
  box,
  { title = 'Round totals to the cent', body = 'Totals were off by a cent.', diff = '' } = {},
) {
  const commit = '9f2c41d7a0be5c3318e4f6a2d1b07c95e8a4d310';
  const updates = [{ from: 'HEAD', commit, to: 'refs/heads/rounding' }];
  const push = {
    kind: 'push',
    remote: 'origin',
    address: 'git@example.invalid:acme/shop.git',
    updates,
    pushOptions: [],
  };
  const pull = { repository: 'example.invalid/acme/shop', base: 'main', head: 'rounding', commit };
  const from = { session: 'e5f6a7b8', agent: 'codex', project: box.project, folder: box.project, notes: [] };
  return saveDraft({ ...from, action: { kind: 'pull-request-open', title, body, push, ...pull } }, diff);
}
