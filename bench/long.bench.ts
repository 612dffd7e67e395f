// One session of 100,000 calls through the real relay: the time of a call, and tori's memory, early and late.
// The early figure comes from a second, young session that takes turns with the old one, so that load hits both alike.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { startPuppet } from '../test/support/puppet.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const CALLS = Number(process.argv[2] ?? 100_000);
const [TURN, FILES, ROUNDS] = [20, 200, 100];

const sessions = { old: await start(), young: await start() };
try {
  const { old, young } = sessions;
  const sizes: number[] = [];
  for (let tenth = 1; tenth <= 10; tenth++) {
    while (old.calls() < (CALLS * tenth) / 10) await old.turn();
    sizes.push(old.megabytes());
  }
  while (young.calls() < CALLS / 50) await young.turn();
  const times = await race(ROUNDS, { old: old.turn, young: young.turn });
  const [late, early] = [CALLS, CALLS / 50].map((calls) => calls.toLocaleString('en'));
  report(`A call after ${late} calls`, times.old / TURN, `after ${early}`, times.young / TURN, 1.2);
  const [first = NaN, last = NaN] = [sizes[1], sizes[9]];
  console.log(`| Memory at the end | ${last} MB | a fifth of the way ${first} MB | ${(last / first).toFixed(2)} | |`);
  console.log(`\nResident memory at each tenth, in MB: ${sizes.join(', ')}`);
} finally {
  for (const session of Object.values(sessions)) await session.end();
}

async function start() {
  const names = Array.from({ length: FILES }, (_, index) => `src/${index}.js`);
  const box = createSandbox({ files: Object.fromEntries(names.map((name) => [name, '0\n'])) });
  await box.tori(['trust', '--yes']);
  const agent = await startPuppet(box);
  let calls = 0;

  /** Of twenty calls, twelve read a file, five are commands that read, two edit and one is a check. */
  const call = (): Promise<{ decision: string; message?: string }> => {
    const [place, path] = [calls % TURN, `${box.project}/${names[(calls++ * 7) % FILES]}`];
    if (place < 12) return agent.call({ tool: 'read_file', files: [{ action: 'read', path }] });
    if (place < 17) return agent.call({ tool: 'shell', command: `grep -n name${calls} ${path} | head` });
    if (place === 19) return agent.call({ tool: 'shell', command: 'npm test' });
    return agent.call({ tool: 'edit_file', files: [{ action: 'edit', path }] }, () =>
      fs.writeFileSync(path, `${calls}\n`),
    );
  };
  return {
    calls: () => calls,
    async turn(): Promise<void> {
      await agent.prompt(`Go on from ${calls}`);
      for (let step = 0; step < TURN; step++) {
        const { decision, message } = await call();
        if (decision !== 'allow') throw new Error(message);
      }
      await agent.endTurn();
    },
    megabytes: () => Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(agent.pid)])) / 1024),
    async end(): Promise<void> {
      await agent.quit();
      box.remove();
    },
  };
}
