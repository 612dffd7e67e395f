// Each process of a session on a terminal, killed at each stage.
import { expect, test } from 'vitest';
import { ownerOf } from '../../lib/processes/owner.ts';
import { listRuns } from '../../lib/runs/folders.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { ARMED, stateOf } from '../terminal/support.ts';
import { workersBox } from '../workers/support.ts';
import { childOf, dieBefore, expectNothingLost, gone, kill } from './kills.ts';

const POLICY = { '.config/tori/policy.yaml': 'policy:\n  commands:\n    touch: ask\n' };
/** It takes over the terminal, and does not mind a hang-up, so that only tori can end it. */
const START = { raw: `trap '' HUP PIPE; echo $$ > ../pid; stty raw; printf '\\e[?1049h\\e[?1003;2004h\\e[?25l'` };
const IDLE = [{ raw: 'echo "is idle"' }, { until: 'go' }];
const ASKED = 'touch ../forbidden';

async function start(steps, { env } = {}) {
  const box = await workersBox({ files: { a: 'precious' }, homeFiles: POLICY });
  // A shell that does not mend the terminal by itself, as an interactive one would.
  const script = `"$@"; echo "status $?"; while stty -a | grep -qE -- '-(icanon|opost|echo) '; do sleep 0.05; done; echo "is sane"; read -r _`;
  const command = [TORI, 'wrap', '--auto', box.agent(START, ...steps)];
  const screen = openScreen(box, '/bin/bash', ['-c', script, 'sh', ...command], { cols: 300, env: env?.(box) });
  const { modes, cursor } = stateOf(screen);
  const agent = () => Number(box.read('../pid'));
  return {
    ...box,
    screen,
    pids: {
      agent,
      tori: () => listRuns()[0].pid,
      watchdog: () => childOf(listRuns()[0].pid, 'tori-watchdog'),
      hook: async () => childOf(await childOf(agent(), 'demo-agent'), 'relay.sh'),
    },
    async expectEnd(said) {
      await screen.waitFor('is sane');
      await screen.waitFor(said);
      expect(stateOf(screen)).toMatchObject({
        type: 'normal',
        modes,
        cursor: [expect.any(Number), expect.any(Number), cursor[2]],
      });
      if (box.exists('../pid')) await gone(ownerOf(agent()));
    },
  };
}

const STAGES = {
  'a call runs': { steps: ['rm a; echo "is" "busy"; read -r _'], sign: 'is busy' },
  'a question is open': { steps: ['rm a', ASKED, ...IDLE], sign: ARMED },
  'the agent is idle': { steps: ['rm a', ...IDLE, ASKED], sign: 'is idle' },
};
const LAST_WORDS = { tori: /ended\s+unexpectedly/, agent: /tori review[^]*status 137/ };

test.each(Object.keys(STAGES).flatMap((stage) => Object.keys(LAST_WORDS).map((victim) => [victim, stage])))(
  '%s is killed while %s',
  async (victim, stage) => {
    const run = await start(STAGES[stage].steps);
    await run.screen.waitFor(STAGES[stage].sign);
    await kill(run.pids[victim]());
    await run.expectEnd(LAST_WORDS[victim]);
    await expectNothingLost(run, { ran: true });
  },
);

test.each([
  ['its journal begins', /"type":"session"/, false],
  ['a call that is in the audit log reaches the journal', /"type":"call"/, false],
  ["a call's change is recorded", /"type":"change"/, true],
])('tori is killed just before %s', async (_, pattern, ran) => {
  const run = await start(['rm a', ...IDLE], { env: (box) => dieBefore(box, pattern) });
  await run.expectEnd(LAST_WORDS.tori);
  await expectNothingLost(run, { ran });
});

test('tori is killed as it records the exit', async () => {
  const run = await start(['rm a'], { env: (box) => dieBefore(box, /"type":"exit"/) });
  await run.expectEnd('status 137');
  await expectNothingLost(run, { ran: true });
});

test('the hook is killed while its question is open: no answer runs the call, and the session goes on', async () => {
  const run = await start([ASKED, 'rm a', ...IDLE]);
  await run.screen.waitFor(ARMED);
  await kill(await run.pids.hook());
  run.screen.type('y');
  await run.screen.waitFor('> y ');
  run.screen.type('\r');
  await run.screen.waitFor('is idle');
  run.release('go');
  await run.expectEnd(/tori review[^]*status 0/);
  expect([run.exists('../forbidden'), run.exists('a')]).toEqual([false, false]);
});

test('the watchdog is killed, and then tori', async () => {
  const run = await start(STAGES['the agent is idle'].steps);
  await run.screen.waitFor('is idle');
  await kill(await run.pids.watchdog());
  await run.pids.watchdog();
  // By the time of a question, the new one has its orders.
  run.release('go');
  await run.screen.waitFor(ARMED);
  await kill(run.pids.tori());
  await run.expectEnd(LAST_WORDS.tori);
  await expectNothingLost(run, { ran: true });
});
