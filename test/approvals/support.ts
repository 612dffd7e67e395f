// A project on the branch `topic`, one commit ahead of a bare `origin`, and unattended sessions in this process.
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { answerDraft, listDrafts } from '../../lib/approvals/drafts.ts';
import { serveRelay } from '../../lib/session/relay.ts';
import { Session } from '../../lib/session/session.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

/** `origin` has GitHub's address, and its ssh is a script that serves the folder `forge`. */
export function project(options = {}) {
  const box = sandbox({ ...options, files: { 'a.txt': 'one\n', ...options.files } });
  const bare = path.join(box.root, 'forge/acme/app.git');
  box.writeHome({ ssh: `#!/bin/sh\ncd ${box.root}/forge && unset GIT_CONFIG_PARAMETERS && eval "$2"\n` });
  Object.assign(box.env, { GIT_SSH: `${box.home}/ssh`, GIT_SSH_VARIANT: 'simple' });
  const commit = (message, files = { 'a.txt': `${message}\n` }) => {
    box.write(files);
    box.git('add', '-f', ...Object.keys(files));
    box.git('commit', '-qm', message);
    return box.git('rev-parse', 'HEAD').trim();
  };
  box.git('init', '-q', '--bare', bare);
  box.git('remote', 'add', 'origin', 'git@github.com:acme/app.git');
  box.git('push', '-qu', 'origin', 'main');
  box.git('checkout', '-qb', 'topic');
  return {
    ...box,
    bare,
    commit,
    head: commit('Fix the sum'),
    /** The commit that a ref has on the remote, or an empty string. */
    remote: (ref, at = bare) => box.git('ls-remote', at, ref).split('\t')[0],
    audit: () => fs.readFileSync(`${box.home}/.local/state/tori/audit.log`, 'utf8'),
  };
}

export async function worker(box, { auto = true } = {}) {
  for (const name of Object.keys(process.env)) if (/^(GH|GITHUB|GIT)_/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  const runFolder = fs.mkdtempSync(path.join(box.root, 'run-'));
  const relayFile = path.join(runFolder, 'relay');
  const options = { agent: 'test', project: findProject(box.project), trusted: false, attended: false, auto };
  const session = new Session({ ...options, limits: [], runFolder, relayFile, onSession() {} });
  const hangUp = await serveRelay(relayFile, session.parts.git.onHook);
  onTestFinished(async () => (hangUp(), void (await session.close(0))));
  let calls = 0;
  /** Puts a line to the gate, and gives the reply. Nothing runs it. */
  const send = (command) => {
    const call = { id: `call-${calls++}`, tool: 'shell', name: 'shell', cwd: box.project, command };
    return session.send({ type: 'call', call, agentChecks: false, agentAsks: false });
  };
  return {
    parts: session.parts,
    env: session.env,
    send,
    /** What the model is told about a line that must not run. */
    async told(command) {
      const { decision, message } = await send(command);
      if (decision !== 'deny') throw new Error(`${command} was let through.`);
      return message;
    },
  };
}

export const waiting = () => listDrafts().filter(({ state }) => state === 'waiting');

export async function approveAll() {
  const drafts = waiting();
  if (drafts.length === 0) throw new Error('No draft waits.');
  for (const { id } of drafts) await answerDraft(id, true, 'a test');
  return drafts;
}
