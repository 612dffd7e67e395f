// Runs a bundle from V8's compiled form of it, which takes a fraction of the time that compiling does.
import fs from 'node:fs';
import { isatty } from 'node:tty';
import { Script } from 'node:vm';
import { packageFile } from '../package-root.ts';

export function runCompiled(name: string): void {
  const file = packageFile(`dist/${name}.cjs`);
  // A run on a terminal uses other code than one without.
  const cache = packageFile(`dist/${name}.${process.arch}-${process.version}-${isatty(1) ? 'tty' : 'pipe'}.cache`);
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  // The bundler has wrapped the code in a function.
  const script = new Script(fs.readFileSync(file, 'utf8'), { filename: file, cachedData });
  // It holds the functions that have run, so it is saved after a whole session, which sets the title, and not after --help.
  const { title } = process;
  if (!cachedData) process.once('exit', () => process.title !== title && save(cache, script));
  script.runInThisContext()(require, file);
}

function save(cache: string, script: Script): void {
  try {
    const draft = `${cache}.${process.pid}`;
    try {
      fs.writeFileSync(draft, script.createCachedData(), { flush: true });
      fs.renameSync(draft, cache);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  } catch {
    // tori is installed where this user cannot write, and starts a little more slowly.
  }
}
