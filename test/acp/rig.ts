// A real `tori wrap --acp`, with the test at both ends: as the editor on its stdio, and as the agent through a socket.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { onTestFinished } from 'vitest';
import { sandbox, TORI, writeFiles } from '../support/sandbox.ts';

const PUPPET = `#!/usr/bin/env node
require('node:fs').writeFileSync(process.env.HOME + '/started-in', process.cwd());
const socket = require('node:net').connect(process.env.PUPPET);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.stdout.write('', () => process.exit(7)));
`;

export const OPTIONS = [
  { optionId: 'always', name: 'Always', kind: 'allow_always' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
];
export const picks = (optionId) => ({ outcome: { outcome: 'selected', optionId } });

function end(input, output) {
  const [lines, unread] = [[], []];
  const reader = readline.createInterface({ input }).on('line', (line) => {
    lines.push(line);
    unread.push(line.startsWith('{') ? JSON.parse(line) : { line });
  });
  output.on('error', () => {});
  input.on('error', () => {});
  reader.on('error', () => {});
  const send = (message) => output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  /** Waits for the first unread message that matches, or that has this method. */
  const take = async (wanted) => {
    for (;;) {
      const index = unread.findIndex(typeof wanted === 'string' ? ({ method }) => method === wanted : wanted);
      if (index >= 0) return unread.splice(index, 1)[0];
      await once(reader, 'line');
    }
  };
  let ids = 0;
  return {
    lines,
    input,
    output,
    send,
    take,
    count: (method) => lines.filter((line) => line.includes(`"method":"${method}"`)).length,
    request(method, params) {
      const id = ids++;
      send({ id, method, params });
      return Object.assign(
        take((message) => message.id === id && !message.method),
        { id },
      );
    },
    /** Answers the next request of this kind, and gives its parameters. */
    async serve(method, result) {
      const { id, params } = await take(method);
      send({ id, result });
      return params;
    },
  };
}

export async function rig({ flags = [], name = 'puppet', args = [], trusted = true, version = 1, ...options } = {}) {
  const box = sandbox(options);
  if (trusted) await box.tori(['trust', '--yes'], { reject: true });
  writeFiles(box.root, { [name]: PUPPET });
  const address = path.join(box.root, 'puppet.sock');
  const server = net.createServer().listen(address);
  const tori = spawn(TORI, ['wrap', '--acp', ...flags, path.join(box.root, name), ...args], {
    cwd: box.project,
    env: { ...box.env, PUPPET: address },
  });
  const closed = once(tori, 'close');
  let stderr = '';
  tori.stderr.on('data', (chunk) => (stderr += chunk));
  const [socket] = await once(server, 'connection');
  const [editor, agent] = [end(tori.stdout, tori.stdin), end(socket, socket)];
  const quit = async () => {
    tori.stdin.end();
    return { code: (await closed)[0], stderr };
  };
  onTestFinished(async () => {
    server.close();
    socket.destroy();
    await quit();
  });

  const started = editor.request('initialize', { protocolVersion: 2, clientCapabilities: {} });
  const offered = await agent.serve('initialize', { protocolVersion: version, agentInfo: options.agentInfo });

  /** Opens a session, and starts a turn in it. */
  async function turn({
    sessionId = 's1',
    cwd = box.project,
    open = true,
    prompt = [{ type: 'text', text: 'go' }],
  } = {}) {
    if (open) {
      const opened = editor.request('session/new', { cwd, mcpServers: [] });
      await agent.serve('session/new', { sessionId });
      await opened;
    }
    const ended = editor.request('session/prompt', { sessionId, prompt });
    const { id } = await agent.take('session/prompt');
    const ask = (method, params) => agent.request(method, { sessionId, ...params });
    return {
      ask,
      permission: (toolCall) => ask('session/request_permission', { toolCall, options: OPTIONS }),
      report: (update, sessionUpdate = 'tool_call') =>
        agent.send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...update } } }),
      end(stopReason = 'end_turn') {
        agent.send({ id, result: { stopReason } });
        return ended;
      },
    };
  }
  const said = () =>
    editor.lines
      .filter((line) => line.includes('agent_message_chunk'))
      .map((line) => JSON.parse(line).params.update.content.text)
      .join('');
  const calls = async () => (await box.json('review')).turns.flatMap((each) => each.calls);
  return { box, editor, agent, offered, initialized: await started, turn, said, calls, quit, closed };
}
