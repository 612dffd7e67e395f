import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

/** What is typed before Tab, and the arguments that tori gets after it. */
const LINES = [
  ['wra', 'wrap'],
  ['wrap --au', 'wrap --auto'],
  ['wrap --auto cla', 'wrap --auto claude'],
  ['wrap claude --au', 'wrap claude --au'],
  ['workers ste', 'workers steer'],
  ['workers stop --al', 'workers stop --all'],
  ['review --format mar', 'review --format markdown'],
  ['review --format html --ful', 'review --format html --full'],
  ['undo -- some', 'undo -- something.txt'],
];

test.each([
  ['bash', ['--norc'], 'eval "$(cat ../script)"'],
  ['zsh', ['-f'], 'autoload compinit; compinit -u -D; source ../script'],
  ['zsh', ['-f'], 'cp ../script ../_tori; fpath=(${PWD:h} $fpath); autoload compinit; compinit -u -D'],
  ['fish', ['--no-config'], 'source ../script'],
])('Tab completes in %s %j after: %s', async (shell, args, setup) => {
  const box = sandbox({ git: false, files: { 'something.txt': '', '../bin/tori': '#!/bin/sh\necho "$*" >>../got\n' } });
  fs.writeFileSync(`${box.root}/script`, (await box.run(TORI, ['completion', shell])).stdout);
  const screen = openScreen(box, shell, args, { env: { PATH: `${box.root}/bin:${box.env.PATH}:${process.env.PATH}` } });
  // As one piece of type-ahead, which a shell's line editor takes key by key.
  screen.type([setup, ...LINES.map(([typed]) => `tori ${typed}\t`), 'exit', ''].join('\r'));
  await screen.exited;
  expect(box.read('../got').trimEnd().split('\n')).toEqual(LINES.map(([, completed]) => completed));
});
