// A real `tori wrap` whose agent only waits, so that the caller can send its events through the real relay.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { relay } from '../../lib/session/relay-client.ts';
import { TORI, writeFiles } from './sandbox.ts';

const AGENT = '#!/bin/sh\necho "$1" >"$0.new"; mv "$0.new" "$0.relay"; exec cat >/dev/null\n';

/** `prefix` is a command that runs tori. */
export async function startPuppet(box, { flags = ['--auto'], prefix = [], env = {} } = {}) {
  const agent = path.join(fs.mkdtempSync(`${box.root}/agent-`), 'demo-agent');
  writeFiles('/', { [agent]: AGENT });
  const [file, ...args] = [...prefix, TORI, 'wrap', ...flags, agent];
  const tori = box.run(file, args, { stdin: 'pipe', env });
  let ended;
  void tori.then((result) => (ended = result));
  while (!fs.existsSync(`${agent}.relay`)) {
    if (ended) throw new Error(`tori ended with ${ended.exitCode ?? ended.signal}: ${ended.stderr}`);
    await setTimeout(10);
  }
  // Through /proc where tori has mounts of its own.
  const relayFile =
    (prefix.includes('unshare') ? `/proc/${tori.pid}/root` : '') + fs.readFileSync(`${agent}.relay`, 'utf8').trimEnd();
  const send = async (event) => JSON.parse(await relay(relayFile, 'event', event));
  let calls = 0;

  /** Gives the reply, in which a hook's failure is `blocked`. `act` stands for what an allowed call does. */
  const call = async (fields, act = () => {}) => {
    const id = String(++calls);
    const event = { type: 'call', call: { id, name: fields.tool, cwd: box.project, ...fields } };
    const reply = await send(event).catch((error) => ({ decision: 'blocked', message: error.message }));
    if (reply.decision !== 'allow') return reply;
    await act();
    await send({ type: 'result', id, outcome: { status: 'ok', exit: 0, ms: 1, output: 'done' } });
    return reply;
  };

  await send({ type: 'hello', start: 'new', conversation: 'c' });
  return {
    pid: tori.pid,
    send,
    call,
    prompt: (text) => send({ type: 'prompt', text, mentions: [] }),
    endTurn: () => send({ type: 'turn-end', interrupted: false }),
    /** Really runs the command if tori allows it. */
    shell: (command) => call({ tool: 'shell', command }, () => box.run('/bin/bash', ['-c', command])),
    quit() {
      tori.stdin.end();
      return tori;
    },
  };
}
