// Runs inside Gemini CLI, before its own code. Gemini takes hooks for one run only from an extension, and extensions
// only from the person's own folder. So this adds tori's extension to that folder's listing, and changes no file.
import childProcess from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { json } from 'node:stream/consumers';
import { messageOf } from '../lib/errors.ts';
import { relay } from '../lib/session/relay-client.ts';

interface Hook {
  event: string;
  command: string;
  gates: boolean;
}

const { relayFile, extensions, extension, commands, nodeOptions } = JSON.parse(process.env.TORI_GEMINI ?? '{}');
const { existsSync } = fs;
const { readdir } = fs.promises;
const { spawn } = childProcess;

if (extension) {
  fs.existsSync = (file) => file === extensions || existsSync(file);
  fs.promises.readdir = ((...args: Parameters<typeof readdir>) =>
    args[0] === extensions && args[1] === undefined ? listExtensions() : readdir(...args)) as typeof readdir;
  childProcess.spawn = ((...args: Parameters<typeof spawn>) => {
    const hook = (commands as Hook[]).find(({ command }) => args[1]?.[1] === command);
    return hook ? runHere(hook) : spawn(...args);
  }) as typeof spawn;
  syncBuiltinESMExports();
}

// Gemini starts itself a second time, with this set. Whatever that process starts gets the person's own environment.
if (process.env.GEMINI_CLI_NO_RELAUNCH) {
  delete process.env.TORI_GEMINI;
  if (nodeOptions === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = nodeOptions;
}

async function listExtensions(): Promise<string[]> {
  await relay(relayFile, 'Listed', {}).catch(() => {});
  return [...(existsSync(extensions) ? await readdir(extensions) : []), path.relative(extensions, extension)];
}

/** Does what the hook's command would, without the fork, which in a process of this size costs more than the gate. */
function runHere({ event, gates }: Hook): EventEmitter {
  const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const child = Object.assign(new EventEmitter(), streams, { kill: () => false });
  const finish = (code: number, stream: PassThrough, text: string): void => {
    stream.on('end', () => ['exit', 'close'].forEach((name) => child.emit(name, code, null)));
    stream.end(text).resume();
  };
  json(child.stdin)
    .then((payload) => relay(relayFile, event, payload))
    .then(
      (answer) => finish(0, child.stdout, answer),
      (error) => finish(gates ? 2 : 0, child.stderr, gates ? messageOf(error) : ''),
    );
  return child;
}
