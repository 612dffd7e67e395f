import fs from 'node:fs';
import path from 'node:path';
import { configPath, statePath } from '../../lib/paths.ts';
import { ownerOf } from '../../lib/processes/owner.ts';
import { sandbox } from '../support/sandbox.ts';

export const fixtures = (pattern) => fs.readdirSync(import.meta.dirname).filter((name) => pattern.test(name));

/** A sandbox whose home holds what the fixture does. What was running then is held by this process now. */
export function restored(name) {
  const box = sandbox({ git: false });
  fs.cpSync(path.join(import.meta.dirname, name, 'config'), configPath(), { recursive: true });
  fs.cpSync(path.join(import.meta.dirname, name, 'state'), statePath(), { recursive: true });
  rewrite(/(ask|worker)\.json$/, (text) =>
    text.replace(/\{"pid":\d+,"born":""\}/, JSON.stringify(ownerOf(process.pid))),
  );
  return box;
}

export function storedFiles(pattern) {
  return [configPath(), statePath()]
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
    .filter((file) => pattern.test(file) && fs.statSync(file).isFile())
    .sort();
}

export function rewrite(pattern, change) {
  for (const file of storedFiles(pattern)) fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));
}
