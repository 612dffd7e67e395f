// The SDK's client, playing an editor that starts `tori wrap --acp`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import { TORI } from '../../support/sandbox.ts';

/** `answer` names the kind of option to pick in a dialog. tori starts in the home folder, not in the project. */
export async function openEditor(box, command, answer = () => 'allow_once') {
  const tori = spawn(TORI, ['wrap', '--acp', ...command], {
    cwd: box.home,
    env: box.env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = once(tori, 'close');
  const quit = async () => (tori.stdin.end(), (await closed)[0]);
  onTestFinished(quit);
  const [asked, shown] = [[], []];
  const { agent } = acp
    .client({ name: 'test' })
    .onRequest('session/request_permission', ({ params: { toolCall, options } }) => {
      asked.push(toolCall);
      const { optionId } = options.find(({ kind }) => kind === answer(toolCall));
      return { outcome: { outcome: 'selected', optionId } };
    })
    .onRequest('fs/read_text_file', ({ params }) => ({ content: fs.readFileSync(params.path, 'utf8') }))
    .onRequest('fs/write_text_file', ({ params }) => (fs.writeFileSync(params.path, params.content), {}))
    .onNotification('session/update', ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk') shown.push(update.content.text);
    })
    .connect(acp.ndJsonStream(Writable.toWeb(tori.stdin), Readable.toWeb(tori.stdout)));
  const clientCapabilities = { fs: { readTextFile: true, writeTextFile: true } };
  await agent.request('initialize', { protocolVersion: 1, clientCapabilities });
  return {
    pid: tori.pid,
    agent,
    place: { cwd: box.project, mcpServers: [] },
    prompt: (sessionId, text, ...more) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...more] }),
    asked,
    shown: () => shown.join(''),
    quit,
  };
}
