// Runs inside Gemini CLI, before its own code. Gemini takes hooks for one run only from an extension, and extensions
// only from the person's own folder. So this adds tori's extension to that folder's listing, and changes no file.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { relay } from '../lib/session/relay-client.ts';

const { relayFile, extensions, extension, nodeOptions } = JSON.parse(process.env.TORI_GEMINI ?? '{}');
const { existsSync } = fs;
const { readdir } = fs.promises;

if (extension) {
  fs.existsSync = (file) => file === extensions || existsSync(file);
  fs.promises.readdir = ((...args: Parameters<typeof readdir>) =>
    args[0] === extensions && args[1] === undefined ? listExtensions() : readdir(...args)) as typeof readdir;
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
