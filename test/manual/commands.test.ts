// Every `tori …` in the manual is given to the real parsers, and then run in a sandbox unless it is listed here.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../lib/cli/commands.ts';
import { loadCommand } from '../../lib/cli/load.ts';
import { buildProgram } from '../../lib/cli/main.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { workersBox } from '../workers/support.ts';
import { BLOCKS, EXAMPLES } from './pages.ts';
import { SCENES } from './scenes.ts';
import { SHOP } from './shop.ts';

const ONLY_PARSED = {
  'it downloads a program, or needs one that was downloaded': /npx -y|lsp (install|typescript|pyright)/,
  'an agent or an editor must be at the other end': /^claude mcp|--acp/,
  'it needs a draft, or a prompt that is held': /inbox send|autopilot retry/,
  'test/cli/main.test.ts and test/doctor run it': /^tori (demo|doctor)/,
};
/** A process's name in `ps`, and no command. */
const NO_COMMAND = 'tori worker';

/** What a person would type for each part of a synopsis. */
const TYPED = {
  '<id>': '3f9c',
  ID: '3f9c',
  '[session]': '3f9c',
  '<agent>': 'claude',
  '<command>': 'ls',
  '<server>': 'typescript',
  '<text>': 'hurry',
  '[path]': '.',
  PATH: 'src',
  N: '5',
  '[options]': '',
  '[args…]': '',
};
const MADE_UP_ID = /\b(3f9c|3fa9|7be1|3fa85f64-7)\b/;
/** These do nothing in the sandbox. The agents themselves are run by test/real. */
const STAND_INS = ['x', 'aider', 'cmd', 'gh'];
const AGENTS = /(~\/bin\/)?\b(claude|codex|gemini|copilot)(?= |$)/;
const ASKS = /^tori (trust|undo|proposals)/;
const NEVER_ENDS = /^tori audit --follow/;

const examples = [];
for (const { page, line: written, inline } of EXAMPLES) {
  if (written === NO_COMMAND) continue;
  for (const line of inline ? typed(written) : [written]) {
    const words = wordsOf(line);
    examples.push({ page, line, inline, command: words[0], problem: await problemWith(words) });
  }
}
/** Running text may name a command without its arguments. */
const isName = ({ inline, problem }) => inline && /missing required argument|required option|outputHelp/.test(problem);

test('every example is one that the parsers take', () => {
  expect(examples.length).toBeGreaterThan(200);
  expect(examples.filter((example) => example.problem && !isName(example))).toEqual([]);
});

test("so is each command line in an editor's settings", async () => {
  const editors = BLOCKS.filter(({ body }) => body.includes('"agent_servers"'));
  const lines = [
    ...editors.flatMap(({ body }) => Object.values(JSON.parse(body).agent_servers).map(({ args }) => args)),
    ...BLOCKS.flatMap(({ body }) => [...body.matchAll(/\{ 'tori', (.*?) \}/g)]).map(([, rest]) => rest.match(/\w+/g)),
  ];
  expect(lines.length).toBeGreaterThan(2);
  for (const words of lines) expect(await problemWith(words), words.join(' ')).toBeUndefined();
});

test('the parsers do refuse what is wrong', async () => {
  for (const line of ['revue', 'review --fromat text', 'review --format pdf', 'inbox alow 3f9c', 'undo --turn last'])
    expect(await problemWith(line.split(' ')), line).toBeDefined();
});

const runnable = examples.filter(
  ({ line, problem }) => !problem && !Object.values(ONLY_PARSED).some((pattern) => pattern.test(line)),
);

test.each([...new Set(runnable.map(({ command }) => command))])('the examples of tori %s run', async (command) => {
  const box = await workersBox({ files: SHOP });
  box.writeHome(Object.fromEntries(STAND_INS.map((name) => [`bin/${name}`, '#!/bin/sh\ncat >/dev/null\n'])));
  fs.symlinkSync(TORI, path.join(box.home, 'bin/tori'));
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  const scene = await SCENES[command]?.(box);
  const lines = runnable.filter((example) => example.command === command).map(({ line }) => line.replace(AGENTS, 'x'));
  for (const line of new Set(lines)) {
    const real = MADE_UP_ID.test(line) ? line.replace(MADE_UP_ID, await scene.id(line)) : line;
    const { exitCode, all } = await run(box, real);
    expect.soft(exitCode, `${real}\n${all}`).toBe(0);
  }
});

async function run(box, line) {
  const args = ['-o', 'pipefail', '-c', `fpath=(. .); ${line}`];
  if (!ASKS.test(line) && !NEVER_ENDS.test(line)) return box.run('bash', args, { all: true });
  const screen = openScreen(box, 'bash', args);
  if (NEVER_ENDS.test(line)) return { exitCode: 0, all: await screen.waitFor('git push') };
  screen.terminal.onWriteParsed(() => screen.text().endsWith('[y/N]') && screen.type('y\r'));
  return { exitCode: await screen.exited, all: screen.text() };
}

/** The command lines that a synopsis stands for, with every optional part. */
function typed(synopsis) {
  const [, command, ...choices] = /^(.*) (\S+) \| (--\S+)$/.exec(synopsis) ?? [];
  if (command) return choices.flatMap((choice) => typed(`${command} ${choice}`));
  const filled = synopsis.replace(/<\w+>|\[[\w…]+\]|\b[A-Z]+\b/g, (part) => TYPED[part] ?? part);
  return [filled.replace(/[[\]…]/g, '').trim()];
}

/** The words after the line's last `tori`, up to a pipe or a redirect. */
function wordsOf(line) {
  const words = parse(line.replace(/^.*\btori (?!--? tori)|\)"$/g, ''));
  const end = words.findIndex((word) => typeof word !== 'string');
  return words.slice(0, end < 0 ? undefined : end);
}

/** What the real parsers say against a command line. No action runs. */
async function problemWith(words) {
  const program = await buildProgram(Object.keys(COMMANDS), loadCommand);
  const disarm = (command) => {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0 || command.registeredArguments.length > 0) command.action(() => {});
    command.commands.forEach(disarm);
  };
  disarm(program);
  return program.parseAsync(words, { from: 'user' }).then(
    () => undefined,
    (error) => (error.exitCode === 0 ? undefined : error.message),
  );
}
