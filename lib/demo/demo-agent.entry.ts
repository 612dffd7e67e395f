// A small agent with a script in place of a model. It really reads, edits and runs, and asks tori before each call.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Call, Event, Outcome, Reply } from '../session/events.ts';
import { relay } from '../session/relay-client.ts';
import { painter } from '../terminal/colour.ts';
import { type Action, TURNS } from './story.ts';

const [relayFile = ''] = process.argv.slice(2);
const paint = painter(process.stdout);
let calls = 0;

await send({ type: 'hello', start: 'new' });
for (const { prompt, actions } of TURNS) {
  console.log(paint('bold', `> ${prompt}`));
  await send({ type: 'prompt', text: prompt, mentions: [] });
  for (const action of actions) await attempt(action);
  const { message } = await send({ type: 'turn-end', interrupted: false });
  console.log(message ? `  ${paint('cyan', message)}\n` : '');
}

async function send(event: Event): Promise<Reply> {
  return JSON.parse(await relay(relayFile, 'event', event));
}

async function attempt(action: Action): Promise<void> {
  const call = callFor(action);
  const label = `  ${call.name.padEnd(4)} ${Object.values(action)[0]}`;
  const { decision, message = '' } = await send({ type: 'call', call, agentChecks: false, agentAsks: false });
  if (decision !== 'allow') return console.log(`${label}\n       ${paint('red', message)}`);
  const started = Date.now();
  const outcome = perform(action);
  await send({ type: 'result', id: call.id, outcome: { ...outcome, ms: Date.now() - started } });
  console.log(outcome.exit ? `${label}  ${paint('dim', `exit ${outcome.exit}`)}` : label);
}

function callFor(action: Action): Call {
  const call = { id: String(++calls), cwd: process.cwd() };
  if ('run' in action) return { ...call, tool: 'shell', name: 'run', command: action.run };
  if ('read' in action)
    return { ...call, tool: 'read_file', name: 'read', files: [{ action: 'read', path: path.resolve(action.read) }] };
  return { ...call, tool: 'edit_file', name: 'edit', files: [{ action: 'edit', path: path.resolve(action.edit) }] };
}

function perform(action: Action): Outcome {
  if ('read' in action) return { status: 'ok', output: fs.readFileSync(action.read, 'utf8') };
  if ('edit' in action) {
    fs.writeFileSync(action.edit, fs.readFileSync(action.edit, 'utf8').replace(action.from, action.to));
    return { status: 'ok' };
  }
  const { status, stdout } = spawnSync('/bin/bash', ['-c', action.run], { encoding: 'utf8' });
  return { status: status === 0 ? 'ok' : 'failed', exit: status ?? undefined, output: stdout };
}
