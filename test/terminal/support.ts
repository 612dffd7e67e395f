import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { build } from 'esbuild';
import { onTestFinished, vi } from 'vitest';
import { openScreen } from '../support/screen.ts';

const ROOT = path.join(import.meta.dirname, '../..');

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** Shell that puts its terminal in raw mode, and says so. */
export const RAW = 'stty raw -echo; printf "ready\\r\\n"';

/** The line that the prompt shows once it takes answers. */
export const ARMED = 'Enter confirms';

export const QUESTION = {
  tool: 'shell',
  what: 'git push --force origin main',
  why: 'It rewrites history that others may have.',
  snapshot: 'No snapshot can undo this.',
  class: 'exec',
  offers: [],
  deadlineMs: 100_000,
};

let host;

/** Bundles host.ts where it finds the native modules, once for each test file. */
export function buildHost() {
  const folder = path.join(ROOT, '.cache', `terminal-${process.pid}`);
  host = path.join(folder, 'host.js');
  const built = build({
    entryPoints: [path.join(import.meta.dirname, 'host.ts')],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['node-pty', 'koffi'],
  });
  return built.then(() => () => fs.rmSync(folder, { recursive: true }));
}

/** Runs a shell script as the agent, in a terminal, under a host whose `Screen` the test drives. */
export async function openHost(box, script, { viaShell = false, ...options } = {}) {
  const socket = path.join(box.root, 'control');
  const server = net.createServer().listen(socket);
  onTestFinished(() => void server.close());
  box.write({ 'agent.sh': script });
  const settings = { cols: 80, rows: 24, ...options, env: { CONTROL: socket, ...options.env } };
  const screen = viaShell
    ? await openShell(box, settings)
    : openScreen(box, process.execPath, [host, 'bash', 'agent.sh'], settings);
  if (viaShell) screen.type(`node '${host}' bash agent.sh\r`);

  const [control] = await once(server, 'connection');
  const messages = [];
  const answers = new Map();
  readline
    .createInterface({ input: control })
    .on('error', () => {})
    .on('line', (line) => {
      const message = JSON.parse(line);
      messages.push(message);
      answers.get(message.id)?.(message.answer);
    });
  const send = (message) => control.write(`${JSON.stringify(message)}\n`);
  return {
    ...screen,
    send,
    submits: () => messages.filter(({ submitted }) => submitted).length,
    answers: () => messages.flatMap(({ answer }) => answer ?? []),
    ask(question = {}) {
      const id = answers.size + 1;
      send({ id, ask: { ...QUESTION, ...question } });
      return new Promise((resolve) => answers.set(id, resolve));
    },
    /** Answers the prompt as a person does: waits for it, chooses, then confirms. */
    async choose(key) {
      await screen.waitFor(ARMED);
      screen.type(key);
      await screen.waitFor(`> ${key} `);
      screen.type('\r');
    },
  };
}

/** An interactive bash, with job control, at its first prompt. */
export async function openShell(box, options = {}) {
  const screen = openScreen(box, '/bin/bash', ['--norc', '-i'], {
    ...options,
    env: { PS1: 'shell> ', ...options.env },
  });
  await screen.waitFor('shell>');
  return screen;
}

/** All that a program could notice about a screen. */
export function stateOf({ terminal }) {
  const { active, normal } = terminal.buffer;
  const cells = (buffer) =>
    Array.from({ length: buffer.length }, (_, row) =>
      Array.from({ length: terminal.cols }, (_, column) => {
        const cell = buffer.getLine(row).getCell(column);
        const style = [
          cell.getFgColor(),
          cell.getBgColor(),
          cell.isBold(),
          cell.isUnderline(),
          cell.isInverse(),
          cell.isItalic(),
        ];
        return cell.isAttributeDefault() ? cell.getChars() || ' ' : `<${style}>${cell.getChars() || ' '}`;
      }).join(''),
    );
  const { buffer, coreService, _inputHandler: input } = terminal._core;
  return {
    type: active.type,
    cells: cells(active),
    normal: cells(normal),
    cursor: [active.cursorX, active.cursorY, coreService.isCursorHidden],
    region: [buffer.scrollTop, buffer.scrollBottom],
    pen: [input._curAttrData.fg, input._curAttrData.bg],
    modes: terminal.modes,
  };
}

export function isRunning(pid) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}
