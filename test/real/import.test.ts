// Imports what the real agents write when they run without tori.
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { DRIVERS } from './support/drivers.ts';

const FILES = {
  '.env': 'API_TOKEN=q7Zr2mVx9LpT4wKd\n',
  'a.js': 'one\n',
  'b.js': 'one\n',
  'package.json': { scripts: { test: 'grep -q three a.js' } },
};

async function importAfter(agent, scripts, ...runs) {
  const box = sandbox({ files: FILES });
  const model = await agent.setUp(
    box,
    scripts((file) => `${box.project}/${file}`),
  );
  onTestFinished(model.close);
  for (const args of runs) await box.run(agent.bin, args, { reject: true });
  const sessions = await box.json('import');
  expect(sessions).toMatchObject([{ agent: agent.name, project: box.project, skipped: 0 }]);
  return box.json('review');
}

test.each([DRIVERS.claude, DRIVERS.codex])(
  '$name: a secret, a blind edit, a failure and its settling',
  async (agent) => {
    const scripts = (at) => ({
      first: [agent.shell('cat .env'), agent.edit(at('a.js'), 'one', 'two'), agent.shell('npm test')],
      second: [
        agent.read(at('b.js')),
        agent.edit(at('b.js'), 'one', 'two'),
        agent.edit(at('a.js'), 'two', 'three'),
        agent.shell('npm test'),
      ],
    });
    const review = await importAfter(agent, scripts, agent.headless('[script:first]'), agent.resume('[script:second]'));
    expect(review.turns).toMatchObject([
      {
        prompt: '[script:first]',
        secrets: [
          { path: '.env', claim: 'named' },
          { path: '.env', claim: 'shown' },
        ],
        blindEdits: ['a.js'],
        checks: [{ command: 'npm test', result: 'failed' }],
        verdict: 'verified',
        settledLater: true,
      },
      { prompt: '[script:second]', changed: ['b.js', 'a.js'], blindEdits: [], verdict: 'verified' },
    ]);
  },
);

test("claude: an attachment, a subagent's writes and a check in the background", async () => {
  const { claude } = DRIVERS;
  const write = (file_path) => ({ tool: 'Write', input: { file_path, content: 'two\n' } });
  const scripts = (at) => ({
    main: [
      { tool: 'Agent', input: { description: 'Write', prompt: '[script:helper]', subagent_type: 'general-purpose' } },
      { tool: 'Bash', input: { command: 'npm test', run_in_background: true } },
    ],
    helper: [write(at('b.js')), write(at('new.js'))],
  });
  const review = await importAfter(claude, scripts, claude.headless('[script:main] @.env'));
  expect(review.turns).toMatchObject([
    { secrets: [{ claim: 'read' }], changed: ['b.js', 'new.js'], blindEdits: ['b.js'], checks: [{ result: 'failed' }] },
  ]);
});

test('codex: calls made from a script, and by a subagent', async () => {
  const { codex } = DRIVERS;
  const script = (code) => ({ tool: 'exec', input: code });
  const patch = (file) => `await tools.apply_patch(${JSON.stringify(codex.edit(file, 'one', 'two').input)});`;
  const scripts = () => ({
    main: [
      { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'helper', message: '[script:helper]' } },
      script("await tools.exec_command({ cmd: 'until grep -q two b.js; do sleep 0.1; done', yield_time_ms: 30000 });"),
      script(`${patch('a.js')} await tools.exec_command({ cmd: 'npm test', yield_time_ms: 30000 });`),
    ],
    helper: [script(patch('b.js'))],
  });
  const review = await importAfter(codex, scripts, ['exec', '--yolo', '--model', 'gpt-6.3-astra', '[script:main]']);
  expect(review.turns).toMatchObject([{ changed: ['b.js', 'a.js'], verdict: 'failed' }]);
  expect(review.turns[0].calls.filter((call) => call.subagent)).toMatchObject([{ tool: 'edit_file' }]);
});
