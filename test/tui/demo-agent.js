// An agent that plays the turns in $PLAY/1.json, and really does what they say. With $STAY it then waits at a prompt:
// what it is sent goes to $PLAY/typed, and each "+" plays the next file.
/* global process, console */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const { PLAY, STAY } = process.env;
const relay = path.join(import.meta.dirname, '../../hooks/relay.sh');
const send = (event) => JSON.parse(execFileSync(relay, [process.argv[2], 'event'], { input: JSON.stringify(event) }));
let [calls, acts] = [0, 0];

function attempt({ run, read, write, text, fetched }) {
  const file = path.resolve(read ?? write ?? '.');
  const call = { id: String(++calls), cwd: process.cwd() };
  if (run) Object.assign(call, { tool: 'shell', name: 'Bash', command: run });
  if (read) Object.assign(call, { tool: 'read_file', name: 'Read', files: [{ action: 'read', path: file }] });
  if (write) Object.assign(call, { tool: 'edit_file', name: 'Edit', files: [{ action: 'edit', path: file }] });
  // A fetch is only reported: nothing is fetched.
  if (fetched) Object.assign(call, { tool: 'fetch', name: 'Fetch', urls: [fetched] });
  if (send({ type: 'call', call, agentChecks: false, agentAsks: false }).decision !== 'allow') return;
  const began = Date.now();
  if (write) fs.writeFileSync(file, text);
  const exit = run && spawnSync('/bin/bash', ['-c', run]).status;
  send({ type: 'result', id: call.id, outcome: { status: exit ? 'failed' : 'ok', exit, ms: Date.now() - began } });
}

function play() {
  for (const [prompt, ...actions] of JSON.parse(fs.readFileSync(`${PLAY}/${++acts}.json`, 'utf8'))) {
    send({ type: 'prompt', text: prompt, mentions: [] });
    actions.forEach(attempt);
    send({ type: 'turn-end', interrupted: false });
  }
  console.log(`played ${acts}`);
}

send({ type: 'hello', start: 'new' });
if (STAY) {
  process.stdout.write('\x1b[?2004h');
  process.stdin.setRawMode(true).on('data', (bytes) => {
    if (String(bytes) === '+') play();
    else if (String(bytes) === '.') process.exit();
    else fs.appendFileSync(`${PLAY}/typed`, bytes);
  });
}
play();
