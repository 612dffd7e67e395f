// The processes that work while nobody watches, each killed at a bad moment. For `tori undo`, see test/snapshots/kill.
import { expect, test } from 'vitest';
import { answerDraft, readDraft } from '../../lib/approvals/drafts.ts';
import { isLiving, ownerOf } from '../../lib/processes/owner.ts';
import { listRuns } from '../../lib/runs/folders.ts';
import { readAutopilot } from '../../lib/workers/autopilot/store.ts';
import { listWorkers, readWorker } from '../../lib/workers/record.ts';
import * as approvals from '../approvals/support.ts';
import * as protocol from '../protocol/support.ts';
import { server } from '../remote/support.ts';
import { TORI, writeFiles } from '../support/sandbox.ts';
import { until } from '../terminal/support.ts';
import { itemsOf, workersBox } from '../workers/support.ts';
import { childOf, dieBefore, expectNothingLost, gone, kill } from './kills.ts';

const FILES = {
  files: { a: 'precious' },
  homeFiles: { '.config/tori/policy.yaml': 'policy:\n  commands:\n    touch: ask\n' },
};
const there = (box, file) => until(() => expect(box.read(file)).toMatch(/\n/));

test.each([
  ['the supervisor', 'died'],
  ['tori', 'failed'],
  ['the agent', 'failed'],
])('%s of a worker is killed while a call runs, which ends too', async (victim, state) => {
  const box = await workersBox(FILES);
  box.write({ 'job.sh': 'echo $$ > ../job; exec sleep 600\n' });
  const id = await box.spawn(['--auto'], { raw: 'echo $$ > ../pid' }, 'rm a; sh job.sh', 'touch ../forbidden');
  await there(box, '../job');
  const [job, agent] = ['../job', '../pid'].map((file) => ownerOf(Number(box.read(file))));
  await kill({ 'the supervisor': readWorker(id).supervisor, tori: listRuns()[0], 'the agent': agent }[victim].pid);
  await Promise.all([gone(job), gone(agent), box.ended(id), until(() => expect(listRuns()).toEqual([]))]);
  expect(itemsOf('finished')).toMatchObject([{ worker: id, state }]);
  await expectNothingLost(box, { ran: true });
});

test('a supervisor is killed during the setup command, which ends too', async () => {
  const box = await workersBox(FILES);
  const setup = `echo $$ > ${box.root}/job; exec sleep 600`;
  box.writeHome({ '.config/tori/settings.json': { projects: { [box.project]: { setup } } } });
  const spawning = box.tori(['spawn', '--background', '--auto', '--worktree', 'w', box.agent('rm a')]);
  await there(box, '../job');
  const job = ownerOf(Number(box.read('../job')));
  await kill(listWorkers()[0].supervisor.pid);
  await gone(job);
  expect((await spawning).stderr).toContain('The worker was killed as it started.');
  expect([itemsOf('finished'), box.exists('../project.worktrees/w/a')]).toMatchObject([[{ state: 'died' }], true]);
});

test('the autopilot is killed once it has promised a prompt to a worker, and the prompt runs once', async () => {
  const box = await workersBox();
  box.writeHome({
    'die.cjs': `const processes = require('child_process'), { fork } = processes;
      processes.fork = (...args) => (process.title === 'tori autopilot' ? process.kill(process.pid, 'SIGKILL') : fork(...args));
      require('module').syncBuiltinESMExports();`,
  });
  await box.tori(['autopilot', 'add', 'one']);
  const env = { NODE_OPTIONS: `--require ${box.home}/die.cjs` };
  await box.tori(['autopilot', 'on', '--no-worktree', box.agent({ raw: 'echo ran >> ../runs' })], { env });
  await until(() => expect(readAutopilot().jobs[0].worker).toBeDefined());
  await gone(readAutopilot().runner);
  expect(listWorkers()).toEqual([]);
  await box.tori(['workers']);
  await until(() => expect([readAutopilot().jobs, isLiving(readAutopilot().runner)]).toEqual([[], false]));
  expect(box.read('../runs')).toBe('ran\n');
});

test.runIf(process.platform === 'linux')(
  'tori is killed around a box, and nothing in it lives on or is left to run',
  async () => {
    const box = await workersBox(FILES);
    const script = `trap '' HUP TERM; sh -c 'rm a'; echo /elsewhere > .git/commondir; echo $$ > pid; while :; do read -rt 1 _; done`;
    box.writeHome({ 'bin/helper': `#!/bin/bash\n${script}\n` });
    const running = box.tori(['wrap', '--auto', '--box', `${box.home}/bin/helper`], { stdin: 'pipe' });
    await there(box, 'pid');
    const agent = ownerOf(Number(box.read('pid')));
    await kill(running.pid);
    await gone(agent);
    await until(() => expect(box.exists('.git/commondir')).toBe(false));
    await expectNothingLost(box, { ran: true });
  },
);

test('`tori mcp` is killed and the gate goes on; tori is killed and its server says so', async () => {
  const box = await protocol.project();
  const session = await box.worker();
  const first = await session.start(TORI, 'mcp');
  await kill(await childOf(await childOf(session.run.pid, 'bin/claude'), ' mcp'));
  first.destroy();
  expect(await session.tool('Bash', { command: 'git push --force' })).toBe('deny');

  const env = { TORI_SESSION: session.run.folder.split('/').at(-1) };
  const second = box.tori(['mcp'], { env, stdin: 'pipe' });
  const lines = second[Symbol.asyncIterator]();
  const ask = async (method, params) => {
    second.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } });
  await kill(session.run.pid);
  expect(await ask('tools/call', { name: 'turn', arguments: {} })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/session/) }],
  });
  second.stdin.end();
  await second;
});

test('the remote server is killed just before it gives an answer, and the call still waits for one', async () => {
  const base = await workersBox(FILES);
  const env = dieBefore(base, /"choice":"once"/);
  const box = await server({ ...base, tori: (args, options) => base.tori(args, { ...options, env }) });
  const credential = await box.pair('Phone');
  const worker = await base.spawn(['--auto', '--wait'], 'touch ../forbidden');
  const { id } = await base.asked();
  await expect(box.call(credential, 'inbox.answer', { id, choice: 'allow' })).rejects.toThrow(/hang up|ECONNRESET/);
  await gone(box.stored().server);
  expect((await box.status()).problem).toMatch(/not running/);
  await base.tori(['inbox', 'deny', id], { reject: true });
  await base.ended(worker);
  await expectNothingLost(base, { ran: false });
});

test('tori is killed while it carries out an approval, which is then spent, and says that it may have gone out', async () => {
  const box = approvals.project();
  await (await approvals.worker(box)).told('git push origin topic');
  const [{ id }] = approvals.waiting();
  await answerDraft(id, true, 'a test');
  const wait = `until [ -e ${box.root}/go ] || [ ! -d ${box.root} ]; do sleep 0.05; done`;
  writeFiles(box.bare, { 'hooks/pre-receive': `#!/bin/sh\necho $PPID >> ${box.root}/pushes\n${wait}\n` });
  const sending = box.tori(['inbox', 'send', id]);
  await there(box, '../pushes');
  const receiver = ownerOf(Number(box.read('../pushes')));
  await kill(sending.pid);
  box.write({ '../go': '' });
  await gone(receiver);
  expect((await box.tori(['inbox', 'send', id])).stderr).toMatch(/may have gone out/);
  expect([readDraft(id).state, box.read('../pushes')]).toEqual(['spent', `${receiver.pid}\n`]);
});
