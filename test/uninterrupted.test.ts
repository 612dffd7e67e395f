import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';

const WORK = {
  'work to end': `uninterrupted(() => {
    parentPort.postMessage('inside');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    writeSync(1, 'done');
  })`,
  'callback to be stopped': `uninterrupted(() => stoppedBeforeExit(() => writeSync(1, 'done')));
    setInterval(() => {}, 1000);
    parentPort.postMessage('idle')`,
};

test.each(Object.keys(WORK))('an exit waits for a thread’s %s', async (name) => {
  const box = sandbox({ git: false });
  const contents = `
    import { writeSync } from 'node:fs';
    import { isMainThread, parentPort, Worker } from 'node:worker_threads';
    import { stoppedBeforeExit, uninterrupted } from '../lib/uninterrupted.ts';
    if (isMainThread) new Worker(__filename).on('message', () => process.exit(7));
    else { ${WORK[name]} }`;
  const outfile = `${box.temp}/program.cjs`;
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  expect(await box.run('node', [outfile])).toMatchObject({ exitCode: 7, stdout: 'done' });
});
