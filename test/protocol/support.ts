// Real sessions of the built tori, around an agent that does what a test tells it.
import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { isAlive, listRuns } from '../../lib/runs/folders.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

export const PATIENT = { timeout: 30_000, interval: 20 };

/** Sends its second argument to the socket in its first, and prints the answer. */
export const SEND = `const s = require('net').connect(process.argv[1]); s.write(process.argv[2] + '\\n'); s.pipe(process.stdout)`;

export async function project(options = {}) {
  const box = sandbox(options);
  box.writeHome({ 'bin/claude': fs.readFileSync(path.join(import.meta.dirname, 'agent.cjs'), 'utf8') });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  await box.tori(['trust', '--yes'], { reject: true });
  const met = new Set();
  const bridgeOf = (run) => path.join(box.temp, path.basename(run.folder));

  /** The next session to start. */
  const next = async () => {
    const run = await vi.waitUntil(
      () => listRuns().find((each) => !met.has(each.pid) && each.session && fs.existsSync(bridgeOf(each))),
      PATIENT,
    );
    met.add(run.pid);
    const session = sessionOf(run, bridgeOf(run), box);
    onTestFinished(session.end);
    return session;
  };
  return {
    ...box,
    next,
    worker(flags = ['--auto']) {
      void box.tori(['wrap', ...flags, 'claude']);
      return next();
    },
    attended(flags = ['--auto']) {
      openScreen(box, TORI, ['wrap', ...flags, 'claude']);
      return next();
    },
    /** The audit log's lines about calls. */
    calls: async () =>
      (await box.tori(['audit', '--json'])).stdout
        .split('\n')
        .flatMap((line) => (line ? JSON.parse(line) : []))
        .filter(({ tool }) => tool === 'call'),
  };
}

function sessionOf(run, bridge, box) {
  const order = (what) => {
    const socket = connect(bridge);
    socket.write(JSON.stringify(what));
    return socket;
  };
  /** Starts a program inside the session, and gives its streams. */
  const start = async (...command) => {
    const socket = order({ command });
    await once(socket, 'readable');
    socket.read(1);
    return socket;
  };
  const inside = async (...command) => text((await start(...command)).end());
  const token = fs.readFileSync(path.join(run.folder, 'token'), 'utf8');
  let ids = 0;
  return {
    run,
    token,
    start,
    inside,
    /** One request from a process of this session, by default with its own token and on its own socket. */
    call: async (method, params = {}, { to = run, ...rest } = {}) =>
      JSON.parse(await inside('node', '-e', SEND, to.socket, JSON.stringify({ method, params, token, ...rest }))),
    /** A tool call through the gate, and its success. Gives the gate's answer. */
    async tool(tool_name, tool_input) {
      const payload = {
        tool_name,
        tool_input,
        tool_use_id: `call-${ids++}`,
        cwd: box.project,
        permission_mode: 'default',
      };
      const answer = JSON.parse(await text(order({ hook: 'PreToolUse', payload })));
      await text(order({ hook: 'PostToolUse', payload: { ...payload, tool_response: {} } }));
      return answer.hookSpecificOutput?.permissionDecision ?? 'allow';
    },
    async end() {
      if (isAlive(run)) order({ exit: true }).on('error', () => {});
      await vi.waitUntil(() => !isAlive(run), PATIENT);
    },
  };
}

/** Writes bytes to a session's socket from outside any session, and gives the answer, if one comes. */
export function send({ socket: file }, bytes, { end = false } = {}) {
  return new Promise((resolve) => {
    let answer = '';
    const socket = connect(file)
      .on('data', (chunk) => (answer += chunk))
      .on('error', () => {})
      .on('close', () => resolve(answer ? JSON.parse(answer) : undefined));
    socket[end ? 'end' : 'write'](bytes);
  });
}

export const line = (method, params = {}, token = undefined) => `${JSON.stringify({ method, params, token })}\n`;
