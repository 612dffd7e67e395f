// Runs a program in a real PTY and reads its screen through a headless terminal.
import xterm from '@xterm/headless';
import pty from 'node-pty';
import { onTestFinished } from 'vitest';

export function openScreen(box, file, args, { cols = 100, rows = 30, cwd = box.project, env = {} } = {}) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true, scrollback: 5000 });
  const child = pty.spawn(file, args, { cols, rows, cwd, env: { ...box.env, ...env }, encoding: null });
  const chunks = [];
  const waiters = new Set();
  let running = true;
  child.onData((data) => {
    chunks.push(data);
    terminal.write(data, () => waiters.forEach((check) => check()));
  });
  terminal.onData((reply) => running && child.write(reply));
  const exited = new Promise((resolve) =>
    child.onExit(({ exitCode, signal }) => {
      running = false;
      terminal.write('', () => resolve(signal ? 128 + signal : exitCode));
    }),
  );
  onTestFinished(async () => {
    if (running) child.kill('SIGHUP');
    const timer = setTimeout(() => child.kill('SIGKILL'), 5000);
    await exited;
    clearTimeout(timer);
  });

  /** The scrollback and the screen, as text. */
  const text = () => {
    const buffer = terminal.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true));
    return lines.join('\n').trimEnd();
  };

  /** Resolves with the text once it holds `wanted`: a string, a pattern or a predicate. */
  const waitFor = (wanted, timeout = 60_000) =>
    new Promise((resolve, reject) => {
      const matches = (now) =>
        typeof wanted === 'string' ? now.includes(wanted) : wanted instanceof RegExp ? wanted.test(now) : wanted(now);
      const timer = setTimeout(() => reject(new Error(`Never saw ${wanted}. The screen:\n${text()}`)), timeout);
      const check = () => {
        if (!matches(text())) return;
        clearTimeout(timer);
        waiters.delete(check);
        resolve(text());
      };
      waiters.add(check);
      check();
    });

  return {
    pid: child.pid,
    terminal,
    exited,
    text,
    waitFor,
    bytes: () => Buffer.concat(chunks),
    type: (keys) => child.write(keys),
    kill: (signal) => child.kill(signal),
    resize(newCols, newRows) {
      terminal.resize(newCols, newRows);
      child.resize(newCols, newRows);
    },
  };
}
