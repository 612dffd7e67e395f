#!/usr/bin/env node
// Stands in for Claude Code. It starts a turn, then runs whatever a test sends it, so that a call comes from inside a session.
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');

const { hooks } = JSON.parse(fs.readFileSync(process.argv[process.argv.indexOf('--settings') + 1], 'utf8'));
const fire = (event, input) => {
  const [{ command, args }] = hooks[event].at(-1).hooks;
  return spawnSync(command, args, { input: JSON.stringify({ cwd: process.cwd(), ...input }) }).stdout;
};
fire('SessionStart', { session_id: process.env.TORI_SESSION, source: 'startup' });
fire('UserPromptSubmit', { prompt: 'Work' });

const bridge = `${process.env.TMPDIR}/${process.env.TORI_SESSION}`;
net
  .createServer({ allowHalfOpen: true }, (test) =>
    test
      .on('error', () => {})
      .once('data', (order) => {
        const { hook, payload, command, exit } = JSON.parse(order);
        if (exit) process.exit();
        if (hook) return test.end(fire(hook, payload));
        const child = spawn(command[0], command.slice(1), { stdio: 'pipe' });
        test.write('\n');
        test.pipe(child.stdin.on('error', () => {}));
        for (const stream of [child.stdout, child.stderr]) stream.pipe(test, { end: false });
        child.on('close', () => test.end());
      }),
  )
  .listen(`${bridge}.new`, () => fs.renameSync(`${bridge}.new`, bridge));
