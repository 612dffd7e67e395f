// The time that tori adds to a tool call under each real agent, beside the time that cc-safety-net adds.
// Run: scripts/isolate.sh npx tsx bench/agents.bench.ts [agent…]
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS_BIN } from '../test/real/support/claude.ts';
import { DRIVERS } from '../test/real/support/drivers.ts';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const [WARM_UP, ROUNDS, SETTLE_MS] = [5, 40, 60];
/** Noise can put a very cheap guard below zero, which would turn the ratio round. */
const RESOLUTION_MS = 0.1;
const RIVAL = path.join(AGENTS_BIN, '../cc-safety-net/dist');
/** cc-safety-net is a command hook for some agents, and runs inside the others. */
const RIVALS = {
  codex: { hook: '--codex' },
  gemini: { hook: '--gemini-cli' },
  copilot: { hook: '--copilot-cli' },
  opencode: { files: { '.config/opencode/plugin/rival.js': `export { CCSafetyNetPlugin } from '${RIVAL}/index.js';` } },
  pi: { files: { '.pi/agent/extensions/rival.js': `export { default } from '${RIVAL}/pi/index.js';` } },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RIVALS)) {
  const runs = { bare: await start(name, 'bare'), tori: await start(name, 'tori'), rival: await start(name, 'rival') };
  try {
    let count = 0;
    const contenders = Object.fromEntries(
      Object.entries(runs).map(([guard, run]) => [guard, () => run.call(`echo ${count++}`)]),
    );
    await race(WARM_UP, contenders);
    const { bare, tori, rival } = await race(ROUNDS, contenders);
    // A guard that was never loaded would cost nothing. The folder is a throwaway one.
    for (const guard of ['tori', 'rival']) {
      await runs[guard].call('git push --force');
      if (!/tori|safety net/i.test(runs[guard].lastTold())) throw new Error(`${guard} did not guard ${name}`);
    }
    const inProcess = RIVALS[name].files ? ', in process' : '';
    report(
      `Added to a call under ${name} (${bare.toFixed(0)} ms bare)`,
      tori - bare,
      `cc-safety-net${inProcess}`,
      Math.max(rival - bare, RESOLUTION_MS),
      0.2,
    );
  } finally {
    for (const run of Object.values(runs)) await run.end();
  }
}

/** Starts an agent whose model holds each reply until `call` gives it a command, and then waits for the next request. */
async function start(name, guard) {
  const agent = DRIVERS[name];
  const rival = guard === 'rival' ? RIVALS[name] : {};
  const box = createSandbox({ files: { 'a.txt': 'a\n' }, homeFiles: rival.files });
  const turns = new EventEmitter();
  const step = async () => {
    const given = once(turns, 'command');
    turns.emit('request');
    const [command] = await given;
    return command && agent.shell(command);
  };
  const hook = rival.hook && `${process.execPath} ${RIVAL}/bin/cc-safety-net.js hook ${rival.hook}`;
  const model = await agent.setUp(box, { bench: Array(WARM_UP + ROUNDS + 2).fill(step) }, hook);
  if (guard === 'tori') await box.tori(['trust', '--yes'], { reject: true });
  const [file, ...args] = [
    ...(guard === 'tori' ? [TORI, 'wrap', '--auto'] : []),
    agent.bin,
    ...agent.headless('[script:bench]'),
  ];
  const running = box.run(file, args);
  const nextRequest = async () => void (await once(turns, 'request', { signal: AbortSignal.timeout(60_000) }));
  await nextRequest();
  return {
    async call(command) {
      // What the last agent does after its call must not be counted against this one.
      await sleep(SETTLE_MS);
      const started = performance.now();
      turns.emit('command', command);
      await nextRequest();
      return performance.now() - started;
    },
    lastTold: () => model.told().split('\n').at(-1).replaceAll(box.root, ''),
    async end() {
      turns.emit('command');
      await running;
      model.close();
      box.remove();
    },
  };
}
