// Two real agents as background workers in one project, and a person who approves one draft.

import { expect, onTestFinished, test } from 'vitest';
import { listDrafts } from '../../lib/approvals/drafts.ts';
import { listRuns } from '../../lib/runs/folders.ts';
import { listWorkers } from '../../lib/workers/record.ts';
import { project, waiting } from '../approvals/support.ts';
import { DRIVERS } from './support/drivers.ts';
import { standIn } from './support/github.ts';

const OPEN = 'gh pr create --title "Fix the sum" --body-file body.md';
const PATIENCE = { timeout: 90_000, interval: 100 };

/** A worker whose model makes `turns` calls, each when the test says what to run, and then waits to be stopped. */
async function spawn(box, agent, turns, flags = []) {
  const commands = [];
  const asked = [];
  const steps = Array.from({ length: turns + 1 }, (_, at) => {
    const command = new Promise((resolve) => commands.push(resolve));
    return () => ((asked[at] = true), command.then(agent.shell));
  });
  const model = await agent.setUp(box, { work: steps });
  onTestFinished(model.close);
  const known = listWorkers().map(({ id }) => id);
  await box.tori(['spawn', '--background', '--auto', ...flags, agent.bin, ...agent.headless('[script:work]')], {
    reject: true,
  });
  const { id } = listWorkers().find((worker) => !known.includes(worker.id));
  onTestFinished(() => box.tori(['workers', 'stop', id]));
  let turn = 0;
  return {
    /** Gives the way to wait for what the model is told about it. */
    start(command) {
      const [before, next] = [model.told().length, ++turn];
      commands[next - 1](command);
      return async () => {
        await expect.poll(() => asked[next], PATIENCE).toBe(true);
        return model.told().slice(before);
      };
    },
    run(command) {
      return this.start(command)();
    },
  };
}

async function start() {
  const box = project();
  box.write({ 'body.md': 'As approved' });
  const github = await standIn(box);
  await box.tori(['trust', '--yes'], { reject: true });
  return { box, github, approve: (id) => box.tori(['inbox', 'approve', id], { reject: true }) };
}

test('one approval opens one pull request: not for a changed body, a moved branch, another worker or a second use', async () => {
  const { box, github, approve } = await start();
  const claude = await spawn(box, DRIVERS.claude, 9);
  const codex = await spawn(box, DRIVERS.codex, 1);

  expect(await claude.run(OPEN)).toContain('waits for the person');
  const [{ id }] = waiting();
  expect((await box.tori(['inbox', 'show', id])).stdout).toMatch(/As approved[^]*\+Fix the sum/);
  await approve(id);

  await claude.run('printf Changed > body.md');
  expect(await claude.run(OPEN)).toContain(`draft ${id} does not cover this, which differs in: body.`);
  await claude.run('printf "As approved" > body.md && git commit --allow-empty -m Later');
  expect(await claude.run(OPEN)).toContain(`draft ${id} does not cover this, which differs in: commit.`);
  await claude.run('git reset --soft HEAD~');

  expect(await codex.run(OPEN)).toContain('waits for the person');
  const [approved, theirs] = [listDrafts()[0], listDrafts().at(-1)];
  expect(theirs).toMatchObject({ agent: 'codex', state: 'waiting', action: approved.action });
  expect([approved.state, github.writes, box.remote('topic')]).toEqual(['approved', [], '']);

  await claude.run('gh pr view 1; true');
  expect(await claude.run(OPEN)).toContain('Opened https://github.com/acme/app/pull/1');
  expect(await claude.run(OPEN)).toContain('has been spent');
  expect(github.writes).toMatchObject([{ open: { title: 'Fix the sum', body: 'As approved', headRefName: 'topic' } }]);
  expect(box.remote('topic')).toBe(box.head);
  expect(box.audit()).toMatch(/allow \w+ claude shell exec tainted "gh pr create.*The person approved/);
  expect((await box.tori(['audit', '--verify'])).exitCode).toBe(0);
}, 300_000);

test('a worker that waits has its draft carried out on approval, and killing tori then does not bring the approval back', async () => {
  const { box, approve } = await start();
  const claude = await spawn(box, DRIVERS.claude, 2, ['--wait']);
  const pushAndApprove = async (command) => {
    const told = claude.start(command);
    await expect.poll(() => waiting().length, PATIENCE).toBe(1);
    await approve(waiting()[0].id);
    return told;
  };
  const told = await pushAndApprove('git push origin topic');
  expect(await told()).toContain('Pushed topic');
  expect(box.remote('topic')).toBe(box.head);

  // As the push arrives, the remote kills the tori that this test started.
  const [{ pid }] = listRuns();
  box.write({ [`${box.bare}/hooks/pre-receive`]: `#!/bin/sh\nkill -9 ${pid}\nexit 1\n` });
  await pushAndApprove('git push origin topic:other');
  await expect.poll(() => listWorkers()[0].end, PATIENCE).toBeDefined();
  const draft = listDrafts().at(-1);
  expect([draft.state, draft.outcome]).toEqual(['spent', undefined]);
  expect((await box.tori(['inbox', 'send', draft.id])).exitCode).toBeGreaterThan(0);
  expect(box.remote('other')).toBe('');
}, 300_000);

test.each([
  ['claude', ['--box']],
  ['codex', []],
])('a script that %s %j runs goes on after its approved gh, with the address', async (name, flags) => {
  const { box, approve } = await start();
  box.write({ 'ship.sh': `set -e\naddress=$(${OPEN})\necho "$address" > address\n` });
  const agent = await spawn(box, DRIVERS[name], 2, flags);
  expect(await agent.run('sh ship.sh')).toContain('waits for the person');
  expect(box.exists('address')).toBe(false);
  await approve(waiting()[0].id);
  await agent.run('sh ship.sh');
  expect(box.read('address')).toMatch(/^https:\S+\/pull\/\d+\n$/);
});
