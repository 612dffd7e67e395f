import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine } from '../../lib/observe/hookless/command-line.ts';
import { partOf } from '../../lib/observe/hookless/launch-chain.ts';
import { sandbox } from '../support/sandbox.ts';

const start = (file, args, cwd = '/p') => ({ pid: 1, file, argv: [file, ...args], cwd });
const installed = (folder) => folder === '/bin';

test.each([
  ['/bin/bash', ['--noprofile', '-lc', 'a | b'], 'a | b'],
  ['/bin/bash', ['-ec', 'a | b'], "bash -ec 'a | b'"],
  ['/bin/sh', ['-c', 'rm "$1"', '_', 'x'], `sh -c 'rm "$1"' _ x`],
  ['/p/sh', ['-c', 'ls'], './sh -c ls'],
  ['/elsewhere/ls', ['*'], "/elsewhere/ls '*'"],
])('%s %j reads as %s', (file, args, line) => expect(commandLine(start(file, args), installed)).toBe(line));

test('a shell reads any arguments back as they were', () => {
  const cases = fc
    .sample(fc.string({ unit: 'binary-ascii' }), { seed: 1, numRuns: 500 })
    .filter((word) => !word.includes('\0'));
  const line = commandLine(start('/bin/printf', ['%s\\0', ...cases]), installed);
  expect(execFileSync('/bin/bash', ['-c', line], { encoding: 'utf8' }).split('\0').slice(0, -1)).toEqual(cases);
});

test.each([
  ['#!/bin/sh\nif true; then\n  exec node "$dir/cli.js" "$@"\nfi\n', 'launcher'],
  ['#!/bin/sh\npython3 agent.py "$@"\n', 'runner'],
  ['#!/bin/bash\nmain() {\n  ls\n}\nmain "$@"\n', 'agent'],
  ['#!/bin/bash\nexec 3>log\nls\n', 'agent'],
  ['#!/usr/bin/env python3\nexec (code)\n', 'agent'],
])('the script %j is a %s', (text, part) => {
  const box = sandbox({ git: false, files: { script: text } });
  expect(partOf(start(`${box.project}/script`, []))).toBe(part);
});
