import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';

const PROGRAM = `
import { writeSync } from 'node:fs';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { uninterrupted } from '../lib/uninterrupted.ts';
if (isMainThread) new Worker(__filename).on('message', () => process.exit(7));
else uninterrupted(() => {
  parentPort.postMessage('inside');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  uninterrupted(() => writeSync(1, 'whole'));
});`;

test('an exit waits for the thread’s work', async () => {
  const box = sandbox({ git: false });
  const outfile = `${box.temp}/program.cjs`;
  buildSync({ stdin: { contents: PROGRAM, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  expect(await box.run('node', [outfile])).toMatchObject({ exitCode: 7, stdout: 'whole' });
});
