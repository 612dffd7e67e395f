// A scripted agent in bash that asks tori before each command, and short ways to run it as a worker.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { parseLine } from '../../lib/gate/audit/line.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { trustProject } from '../../lib/trust/store.ts';
import { findProject } from '../../lib/trust/project.ts';
import { isLiving } from '../../lib/processes/owner.ts';
import { listWorkers, readWorker } from '../../lib/workers/record.ts';
import { sandbox, writeFiles } from '../support/sandbox.ts';

const RELAY = path.join(import.meta.dirname, '../../hooks/relay.sh');
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

export const eventually = (look) => expect.poll(look, { interval: 50, timeout: 90_000 });

export async function workersBox({ trusted = true, ...options } = {}) {
  const box = sandbox(options);
  const state = path.join(box.home, '.local/state/tori');
  if (trusted) await trustProject(findProject(box.project));
  // These run in reverse order, so this is over before the sandbox goes.
  onTestFinished(async () => {
    fs.rmSync(path.join(state, 'autopilot.json'), { force: true });
    const living = () => listWorkers().filter(({ supervisor }) => isLiving(supervisor));
    for (const { supervisor } of living()) signal(supervisor.pid, 'SIGTERM');
    await eventually(living).toEqual([]);
  });
  let agents = 0;

  /** A string is a gated command, `{fetch}` a fetch that succeeds, `{until}` waits for `release`, `{raw}` is not gated. */
  const agent = (...steps) => {
    const send = (event) => `send ${quote(JSON.stringify(event)).replace('"CWD"', `"'"$PWD"'"`)}`;
    const gated = (id, call, work) =>
      `reply=$(${send({ type: 'call', call: { id, cwd: 'CWD', ...call }, agentChecks: true, agentAsks: false })}); echo "$reply"
       case $reply in '{"decision":"allow"'*) ${work}; ${send({ type: 'result', id, outcome: { status: 'ok' } })} >/dev/null ;; esac`;
    const lines = steps.map((step, index) => {
      if (typeof step === 'string')
        return gated(`${index}`, { tool: 'shell', name: 'run', command: step }, `eval ${quote(step)}`);
      if (step.fetch) return gated(`${index}`, { tool: 'fetch', name: 'fetch', urls: [step.fetch] }, ':');
      if (step.until) return `until [ -e '${box.root}/${step.until}' ] || [ ! -d '${box.root}' ]; do sleep 0.1; done`;
      return step.raw;
    });
    const file = path.join(box.root, 'agents', `${agents++}`, 'demo-agent');
    const script = [
      '#!/bin/bash',
      `relay=$1; send() { printf %s "$1" | /bin/bash '${RELAY}' "$relay" event; }`,
      `${send({ type: 'hello', start: 'new' })} >/dev/null`,
      `${send({ type: 'prompt', text: 'Do the work', mentions: [] })} >/dev/null`,
      ...lines,
      `${send({ type: 'turn-end', interrupted: false })} >/dev/null`,
    ];
    writeFiles('/', { [file]: `${script.join('\n')}\n` });
    return file;
  };

  return {
    ...box,
    state,
    agent,
    release: (name) => fs.writeFileSync(path.join(box.root, name), ''),
    spawn: async (flags, ...steps) =>
      (await box.tori(['spawn', '--background', ...flags, agent(...steps)], { reject: true })).stdout,
    async ended(id) {
      await eventually(() => readWorker(id)?.state).not.toMatch(/starting|running/);
      return readWorker(id);
    },
    output: (id) => fs.readFileSync(path.join(state, 'workers', id, 'output.log'), 'utf8'),
    audit: () => fs.readFileSync(path.join(state, 'audit.log'), 'utf8').trimEnd().split('\n').map(parseLine),
    /** The first ask, once that many calls wait on it. */
    async asked(waiters = 1) {
      await eventually(() => itemsOf('ask')[0]?.sessions.length).toBe(waiters);
      return itemsOf('ask')[0];
    },
  };
}

export const itemsOf = (kind) => listInbox().filter((item) => item.kind === kind);

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
