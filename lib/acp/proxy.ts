// `tori wrap --acp`: the agent's process, between the editor's first message and its exit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { recogniseAcp } from '../agents/acp.ts';
import { warn } from '../cli/output.ts';
import { messageOf } from '../errors.ts';
import { RUN_TITLE } from '../runs/folders.ts';
import { anchored, runErrand } from '../session/errand.ts';
import type { WrapOptions } from '../session/wrap.ts';
import { exitStatus, FORWARDED_SIGNALS, requireProgram } from '../terminal/program.ts';
import { startWatchdog } from '../terminal/watchdog.ts';
import { findProject } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import { readLines } from './lines.ts';
import { Peer } from './peer.ts';
import { pump } from './pump.ts';
import { Router } from './router.ts';

/** For an agent to exit once the editor has gone, and for its last output once it has exited. */
const GRACE_MS = 5000;

/** Gives the code with which tori should exit. */
export async function wrapAcp(command: string[], { auto = false, unattended = false }: WrapOptions): Promise<number> {
  const recognised = recogniseAcp(command);
  const here = findProject(process.cwd());
  if (recognised.adapter.isErrand(recognised.args)) return runErrand(recognised, here);
  process.title = `${RUN_TITLE} ${recognised.name}`;
  // Each session waits for the exit, and there may be any number.
  process.setMaxListeners(0);
  if (process.stdin.isTTY) warn('With --acp, tori speaks to an editor on stdin and stdout. Press Ctrl-D to end it.');

  const trusted = isTrusted(here);
  const [file = '', ...args] = trusted ? command : anchored(command);
  const cwd = trusted ? process.cwd() : emptyFolder();
  const env = { ...process.env, TORI_SESSION: 'acp' };
  requireProgram({ command: [file], env, cwd });
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
  const child = spawn(file, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const watchdog = startWatchdog(child.pid ?? NaN);

  let [stopped, over]: [string | undefined, boolean] = [undefined, false];
  const stop = (reason: string): void => {
    if (!over) stopped ??= reason;
    child.kill('SIGKILL');
  };
  const [editor, agent] = [new Peer(process.stdout), new Peer(child.stdin)];
  const router = new Router({ agent: recognised, auto, attended: !unattended, stop }, editor, agent);
  const fail = (error: unknown): void => stop(messageOf(error));
  const up = pump(readLines(process.stdin, 'editor'), {
    from: editor,
    to: agent,
    handlerOf: (message) => router.fromEditor(message),
    stray: (line) => agent.write(line),
  }).then(() => {
    child.stdin.end();
    setTimeout(() => child.kill('SIGTERM'), GRACE_MS).unref();
    setTimeout(() => child.kill('SIGKILL'), 2 * GRACE_MS).unref();
  }, fail);
  const down = pump(readLines(child.stdout, 'agent'), {
    from: agent,
    to: editor,
    handlerOf: (message) => router.fromAgent(message),
    stray: (line) => void process.stderr.write(line),
  }).catch(fail);

  const [status, signal] = await exited;
  watchdog.dismiss();
  // A program that the agent left behind may hold its output open.
  const idle = async (): Promise<void> => {
    do await sleep(GRACE_MS, undefined, { ref: false });
    while (process.stdout.writableNeedDrain || child.stdout.readableLength > 0);
  };
  await Promise.race([down, idle()]);
  over = true;
  for (const stream of [process.stdin, child.stdout]) stream.destroy();
  await up;
  const code = exitStatus(status, signal);
  await router.close(code);
  if (stopped) warn(`Stopped the agent. ${stopped}`);
  return stopped ? 1 : code;
}

/** An agent may load settings from where it starts, before any session names a folder. */
function emptyFolder(): string {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'tori-'));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}
