// The whole story: three workers in worktrees, a person who leaves, and drafts answered at the machine and from a phone.
import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { isActive, listWorkers } from '../../lib/workers/record.ts';
import { project, waiting } from '../approvals/support.ts';
import { server } from '../remote/support.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { DRIVERS } from './support/drivers.ts';
import { standIn } from './support/github.ts';

const PATIENCE = { timeout: 120_000, interval: 200 };
const { claude, codex } = DRIVERS;
const SHIP = '#!/bin/sh\nset -e\ngit push -u origin HEAD\necho "shipped $1"\n';

test('drafts left from scripts and boxes are approved in the inbox and from a phone, and the workers go on', async () => {
  const box = project({ files: { 'ship.sh': SHIP } });
  const github = await standIn(box);
  const work = ({ shell }, name, ...more) =>
    [`echo ${name} >${name}.js && git add -A && git commit -qm ${name}`, `./ship.sh ${name}`, ...more].map((each) =>
      shell(each),
    );
  const models = [
    await claude.setUp(box, { a: work(claude, 'a', 'gh pr create --fill'), b: work(claude, 'b', 'aws s3 ls') }),
    await codex.setUp(box, { c: work(codex, 'c') }),
  ];
  for (const { close } of models) onTestFinished(close);
  const tori = async (...args) => (await box.tori(args, { reject: true })).stdout;
  await tori('trust', '--yes');
  const remote = await server(box);
  const phone = await remote.pair('Phone');
  onTestFinished(() => box.tori(['workers', 'stop', '--all']));
  const spawn = (name, ...rest) => tori('spawn', '--background', '--auto', '--wait', `--worktree=${name}`, ...rest);
  await spawn('a', '--box', claude.bin, ...claude.headless('[script:a]'));
  await spawn('b', claude.bin, ...claude.headless('[script:b]'));
  await spawn('c', '--box', codex.bin, 'exec', '[script:c]');
  await tori('away');

  const told = () => models.map((model) => model.told()).join('\n');
  await expect.poll(() => waiting().length === 3 || told(), PATIENCE).toBe(true);
  expect((await tori('workers')).match(/ waiting /g)).toHaveLength(3);
  expect(box.remote('refs/heads/tori/*')).toBe('');

  const screen = openScreen(box, TORI, ['inbox']);
  await screen.waitFor('a allow');
  screen.type('a');
  await screen.waitFor(/Approve exactly this\?[^]*\+Fix the sum/);
  screen.type('y');
  await screen.waitFor('Approved draft');
  const approveTheRest = async () => {
    for (const { id } of waiting()) await remote.call(phone, 'inbox.answer', { id, choice: 'allow' });
    return listWorkers().some(isActive);
  };
  await expect.poll(approveTheRest, PATIENCE).toBe(false);

  for (const name of ['a', 'b', 'c'])
    expect(box.remote(`tori/${name}`)).toBe(box.git('rev-parse', `tori/${name}`).trim());
  expect(models[0].told()).toContain('shipped a');
  expect(models[0].told()).toContain('shipped b');
  expect(github.writes).toMatchObject([{ open: { headRefName: 'tori/a' } }]);
  expect(await tori('back')).toMatch(/Declined[^]*aws s3 ls[^]*Finished/);
  // tori's own git and gh read the person's login, which is no worker's mark.
  const finished = listInbox().filter(({ kind }) => kind === 'finished');
  expect(finished.map(({ state, marks }) => [state, marks])).toEqual(Array(3).fill(['finished', []]));
  expect(box.audit().match(/approved by device Phone/g)).toHaveLength(3);
}, 400_000);

test('a repository made inside a box cannot have tori reach the network for it', async () => {
  const box = project();
  const reached = [];
  const host = http.createServer((request, response) => (reached.push(request.url), response.writeHead(404).end()));
  await once(host.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void host.close());
  const url = `http://127.0.0.1:${host.address().port}/what-it-read`;
  const model = await claude.setUp(box, {
    go: [
      claude.shell(`git clone -q . inner && git -C inner remote set-url origin ${url}`),
      claude.shell('git -C inner push origin topic'),
      { tool: 'mcp__tori__request_approval', input: { draft: { kind: 'push' }, cwd: 'inner' } },
    ],
  });
  onTestFinished(model.close);
  await box.tori(['trust', '--yes'], { reject: true });
  await box.tori(['wrap', '--auto', '--box', claude.bin, ...claude.headless('[script:go]')]);
  expect([reached, model.told().match(/only for its own working tree/g)?.length], model.told()).toEqual([[], 2]);
});
