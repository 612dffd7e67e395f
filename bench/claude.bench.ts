// The time that tori adds to each kind of tool call under the real Claude Code, beside the time that cc-safety-net adds.
// Three Claudes take turns. A call's time runs from the model's reply to the request that carries its result.
import { EventEmitter, once } from 'node:events';
import { AGENTS_BIN, CLAUDE, scriptClaude } from '../test/real/support/claude.ts';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const [WARM_UP, ROUNDS] = [10, 60];
const RIVAL = `${process.execPath} ${AGENTS_BIN}/../cc-safety-net/dist/bin/cc-safety-net.js hook --claude-code`;
const GUARDS = {
  bare: [CLAUDE],
  tori: [TORI, 'wrap', '--auto', CLAUDE],
  rival: [
    CLAUDE,
    '--settings',
    JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: RIVAL }] }] } }),
  ],
};

type Step = (project: string, round: number) => { tool: string; input: object };

const shell = (command: string): ReturnType<Step> => ({ tool: 'Bash', input: { command } });
const edit = (file: string, round: number): ReturnType<Step> => ({
  tool: 'Edit',
  input: { file_path: file, old_string: `<${round}>`, new_string: `<${round + 1}>` },
});
const KINDS: Record<string, Step> = {
  'a file read': (project, round) => ({ tool: 'Read', input: { file_path: `${project}/${round}.js` } }),
  'a command that reads': (_, round) => shell(`cat ${round}.js | head -3`),
  'a command that writes, with its snapshots': (_, round) => shell(`echo ${round} > out.txt`),
  'a git command': (_, round) => shell(`git log --oneline -${round + 1}`),
  'an edit, with its snapshots': (project, round) => edit(`${project}/small.js`, round),
  'an edit of a 1 MB file, which its result holds': (project, round) => edit(`${project}/large.js`, round),
};

for (const [kind, step] of Object.entries(KINDS).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const runs = { bare: await start('bare'), tori: await start('tori'), rival: await start('rival') };
  try {
    const contenders = {
      bare: () => runs.bare.call(step),
      tori: () => runs.tori.call(step),
      rival: () => runs.rival.call(step),
    };
    await race(WARM_UP, contenders);
    const { bare, tori, rival } = await race(ROUNDS, contenders);
    // A guard that was never loaded would cost nothing. The repository is a throwaway one, with no remote.
    for (const run of [runs.tori, runs.rival]) {
      await run.call(() => shell('git push --force'));
      if (!/tori: |safety net/i.test(run.lastTold())) throw new Error(`A guard was not loaded: ${run.lastTold()}`);
    }
    report(`Added to ${kind} (${bare.toFixed(0)} ms bare)`, tori - bare, 'cc-safety-net', rival - bare, 0.2);
  } finally {
    for (const run of Object.values(runs)) await run.end();
  }
}

async function start(guard: keyof typeof GUARDS) {
  const numbered = Array.from({ length: WARM_UP + ROUNDS }, (_, round) => [
    `${round}.js`,
    `export default ${round};\n`,
  ]);
  const files = {
    ...Object.fromEntries(numbered),
    'small.js': '<0>\n',
    'large.js': `<0>\n${'const line = 1234;\n'.repeat(55_000)}`,
  };
  const box = createSandbox({ files });
  const turns = new EventEmitter();
  const held = async () => {
    const given = once(turns, 'step');
    turns.emit('request');
    return (await given)[0];
  };
  const model = await scriptClaude(box, { bench: Array(WARM_UP + ROUNDS + 1).fill(held) });
  await box.tori(['trust', '--yes'], { reject: true });
  const [file, ...args] = GUARDS[guard];
  const running = box.run(file, [
    ...args,
    '-p',
    '[script:bench]',
    '--permission-mode',
    'manual',
    '--allowedTools',
    'Bash,Edit',
  ]);
  const nextRequest = () => Promise.race([once(turns, 'request'), running]);
  await nextRequest();
  let round = 0;
  return {
    async call(step: Step): Promise<number> {
      // A real model takes seconds to reply. This pause keeps one contender's leftover work out of the next one's time.
      await new Promise((resolve) => setTimeout(resolve, 20));
      const started = performance.now();
      turns.emit('step', step(box.project, round++));
      await nextRequest();
      return performance.now() - started;
    },
    lastTold: () => model.told().split('\n').at(-1),
    async end(): Promise<void> {
      running.kill();
      await running;
      model.close();
      box.remove();
    },
  };
}
