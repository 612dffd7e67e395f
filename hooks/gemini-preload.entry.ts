// Runs inside Gemini CLI, before its own code. Gemini takes hooks for one run only from an extension, and extensions
// only from the person's own folder. So this adds tori's extension to that folder's listing, and changes no file.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { LOCK_OPTION } from '../lib/agents/shared/lock.ts';
import { pluginRelay } from '../lib/agents/shared/plugin-relay.ts';
import { messageOf } from '../lib/errors.ts';

interface Hook {
  event: string;
  command: string;
  gates: boolean;
}

const { relayFile, extensions, extension, commands, nodeOptions, silence } = JSON.parse(
  process.env.TORI_GEMINI ?? '{}',
);
const { existsSync } = fs;
const { readdir } = fs.promises;
const { spawn } = childProcess;
const { emit } = EventEmitter.prototype;
const { report, forward, gate } = pluginRelay(relayFile);
/** No hook says which mode Gemini is in, and the person can change it at any time. */
let mode = 'unchanged';

if (extension) {
  fs.existsSync = (file) => file === extensions || existsSync(file);
  fs.promises.readdir = ((...args: Parameters<typeof readdir>) =>
    args[0] === extensions && args[1] === undefined ? listExtensions() : readdir(...args)) as typeof readdir;
  childProcess.spawn = ((...args: Parameters<typeof spawn>) => {
    const hook = (commands as Hook[]).find(({ command }) => args[1]?.[1] === command);
    return hook ? runHere(hook) : spawn(...args);
  }) as typeof spawn;
  EventEmitter.prototype.emit = function (name: string | symbol, ...args: unknown[]) {
    // Only the status line listens, where each hook would stand for three seconds: "tori, tori, tori…".
    if (name === 'hook-start' && Object(args[0]).hookName === 'tori') return false;
    if (name === 'approval-mode-changed') mode = String(Object(args[0]).mode);
    if (name === 'tool-calls-update' && existsSync(silence)) refuseCalls();
    return emit.call(this, name, ...args);
  };
  syncBuiltinESMExports();
}

// Whatever starts Gemini, such as npx, must pass everything on. So must Gemini, which starts itself a second time unless
// one of these is set. What that last process starts gets the person's own environment.
if ((process.env.GEMINI_CLI_NO_RELAUNCH || process.env.SANDBOX) && isGemini()) {
  process.argv = process.argv.filter((arg) => arg !== `--${LOCK_OPTION}`);
  delete process.env.TORI_GEMINI;
  if (nodeOptions === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = nodeOptions;
}

function isGemini(): boolean {
  const [, script = ''] = process.argv;
  return existsSync(script) && /gemini(-cli\/.*|[^/]*)$/.test(fs.realpathSync(script));
}

async function listExtensions(): Promise<string[]> {
  await report('Listed', {});
  return [...(existsSync(extensions) ? await readdir(extensions) : []), path.relative(extensions, extension)];
}

/** A call is about to be scheduled, and no hook has run for the session or the prompt. */
function refuseCalls(): never {
  fs.writeSync(2, `\nStopped before the first call (--${LOCK_OPTION}): Gemini has left out tori's extension.\n`);
  process.exit(1);
}

/** Does what the hook's command would, without the fork, which in a process of this size costs more than the gate. */
function runHere({ event, gates }: Hook): EventEmitter {
  // In object mode a large result is neither copied nor parsed in Gemini's process.
  const streams = {
    stdin: new PassThrough({ objectMode: true }),
    stdout: new PassThrough(),
    stderr: new PassThrough(),
  };
  const child = Object.assign(new EventEmitter(), streams, { kill: () => false });
  const finish = (code: number, stream: PassThrough, text: string): void => {
    stream.on('end', () => ['exit', 'close'].forEach((name) => child.emit(name, code, null)));
    stream.end(text).resume();
  };
  const send = (json: string): Promise<string> | string => {
    if (gates) return gate(event, { ...JSON.parse(json), mode });
    const answer = forward(event, json);
    return event === 'AfterTool' ? '' : answer;
  };
  child.stdin
    .toArray()
    .then((parts) => send(parts.join('')))
    .then(
      (answer) => finish(0, child.stdout, answer),
      (error) => finish(gates ? 2 : 0, child.stderr, gates ? messageOf(error) : ''),
    );
  return child;
}
