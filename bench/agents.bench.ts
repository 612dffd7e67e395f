// The time that tori adds to each kind of tool call under each real agent, beside the time that cc-safety-net adds.
// Run: scripts/isolate.sh npx tsx bench/agents.bench.ts [AGENT [KIND]]
import path from 'node:path';
import { AGENTS_BIN } from '../test/real/support/claude.ts';
import { DRIVERS } from '../test/real/support/drivers.ts';
import { TORI } from '../test/support/sandbox.ts';
import { type Guard, startAgent } from './agent-run.ts';
import { median, report } from './measure.ts';

const [WARM_UP, ROUNDS] = [3, 21];
/** Noise can put a very cheap guard below zero, which would turn the ratio round. */
const RESOLUTION_MS = 0.1;

const RIVAL = path.join(AGENTS_BIN, '../cc-safety-net/dist');
const hook = (flag: string): string => `${process.execPath} ${RIVAL}/bin/cc-safety-net.js hook ${flag}`;
/** cc-safety-net is a command hook for some agents, and runs inside the others. */
const RIVALS: Record<string, Guard> = {
  claude: { hook: hook('--claude-code') },
  codex: { hook: hook('--codex') },
  gemini: { hook: hook('--gemini-cli') },
  // It cannot read this Copilot's own payloads, and blocks every call. A hook named in Claude's way gets Claude's.
  copilot: {
    homeFiles: {
      '.copilot/hooks/rival.json': JSON.stringify({
        version: 1,
        hooks: { PreToolUse: [{ type: 'command', bash: hook('--claude-code') }] },
      }),
    },
  },
  opencode: {
    homeFiles: { '.config/opencode/plugin/rival.js': `export { CCSafetyNetPlugin } from '${RIVAL}/index.js';` },
  },
  pi: { homeFiles: { '.pi/agent/extensions/rival.js': `export { default } from '${RIVAL}/pi/index.js';` } },
};

const FILES = {
  ...Object.fromEntries(Array.from({ length: WARM_UP + ROUNDS }, (_, n) => [`${n}.js`, `export default ${n};\n`])),
  'small.js': '<0>\n',
  'large.js': `<0>\n${'const line = 1234;\n'.repeat(55_000)}`,
};

interface Kind {
  step(agent, project: string, round: number): object;
  /** What shows that the last round's call really ran: in its result, or else in this file. */
  leaves: string;
  file?: string;
  /** For a call that leaves more work behind than most. */
  settleMs?: number;
}

const LAST = WARM_UP + ROUNDS - 1;
const edit = (file: string): Kind => ({
  step: (agent, project, n) => agent.edit(`${project}/${file}`, `<${n}>`, `<${n + 1}>`),
  leaves: `<${LAST + 1}>`,
  file,
});
/** The large ones come last, since every later request carries what they told the model. */
const KINDS: Record<string, Kind> = {
  'a file read': { step: (agent, project, n) => agent.read(`${project}/${n}.js`), leaves: `default ${LAST}` },
  'a command that reads': { step: (agent, _, n) => agent.shell(`cat ${n}.js | head -3`), leaves: `default ${LAST}` },
  'a command that writes': { step: (agent, _, n) => agent.shell(`echo ${n} > out`), leaves: `${LAST}`, file: 'out' },
  'a git command': { step: (agent, _, n) => agent.shell(`git log --format=%s-${n} -1`), leaves: `Start-${LAST}` },
  'an edit': edit('small.js'),
  'an edit of a 1 MB file': { ...edit('large.js'), settleMs: 60 },
  'a command that prints 1 MB': {
    step: (agent, _, n) => agent.shell(`cat ${n}.js large.js`),
    // Each agent cuts it short in its own way.
    leaves: 'const line',
    settleMs: 60,
  },
};

const [only, part = ''] = process.argv.slice(2);
const kinds = Object.entries(KINDS).filter(([kind]) => kind.includes(part));
for (const name of only ? [only] : Object.keys(RIVALS)) await compare(name);

async function compare(name: string): Promise<void> {
  const agent = DRIVERS[name];
  const guards = [{}, { prefix: [TORI, 'wrap', '--auto'] }, RIVALS[name]];
  const steps = kinds.length * (LAST + 1) + 1;
  const runs = await Promise.all(guards.map((guard) => startAgent(agent, guard, FILES, steps)));
  try {
    for (const [kind, { step, leaves, file, settleMs }] of kinds) {
      const rounds: number[][] = [];
      for (let round = 0; round <= LAST; round++) {
        const times: number[] = [];
        for (const run of runs) times.push(await run.call(step(agent, run.box.project, round), settleMs));
        rounds.push(times);
      }
      for (const run of runs) {
        if (!(file ? run.box.read(file) : run.lastTold()).includes(leaves))
          throw new Error(`${name} did not make ${kind}: ${run.lastTold().slice(0, 500)}`);
      }
      const timed = rounds.slice(WARM_UP);
      // A call takes longer as the conversation grows, so each is compared with the bare one of its own round.
      const added = (guard: number): number =>
        Math.max(median(timed.map((times) => times[guard] - times[0])), RESOLUTION_MS);
      const bare = median(timed.map(([time]) => time)).toFixed(0);
      report(`${name}: added to ${kind} (${bare} ms bare)`, added(1), 'cc-safety-net', added(2), 0.2);
    }
    // A guard that was never loaded would cost nothing. The repository is a throwaway one, with no remote.
    for (const run of runs.slice(1)) {
      await run.call(agent.shell('git push --force'));
      if (!/tori: |safety net/i.test(run.lastTold())) throw new Error(`A guard was not loaded: ${run.lastTold()}`);
    }
  } finally {
    await Promise.all(runs.map((run) => run.end()));
  }
}
