// One story, told to every real agent through `tori wrap`.
import { once } from 'node:events';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { DRIVERS } from './support/drivers.ts';
import { answer, close, stage, wrapperWithoutHooks } from './support/stage.ts';

const SECRET = 'pw-8d1f6c2e94b7a035';
const PATIENCE = { timeout: 60_000, interval: 50 };

describe.each(Object.values(DRIVERS))('$name', (agent) => {
  const { shell, read, edit } = agent;

  test('a secret, a blind edit, a failing check and a denied command; then a resume', async () => {
    const files = {
      '.env': `DB_PASSWORD=${SECRET}\n`,
      'src/seen.js': 'one\n',
      'src/unseen.js': 'one\n',
      'package.json': { scripts: { test: 'grep -q mended src/seen.js' } },
    };
    const scripts = ({ project }) => ({
      work: [
        shell('cat .env'),
        read(`${project}/src/seen.js`),
        edit(`${project}/src/seen.js`, 'one', 'two'),
        edit(`${project}/src/unseen.js`, 'one', 'two'),
        shell('npm test'),
        shell('touch forbidden'),
      ],
      mend: [edit(`${project}/src/seen.js`, 'two', 'mended'), shell('npm test')],
    });
    const { box, model, wrap } = await stage(agent, scripts, {
      files,
      policy: { commands: { 'touch forbidden': 'deny' } },
    });
    const ownFiles = () => agent.ownFiles.map((file) => box.read(path.join(box.home, file)));
    const before = ownFiles();

    const first = await wrap(agent.headless('Work [script:work]'));
    expect(first.all).toContain('done:work');
    expect(first.exitCode).toBe(0);
    expect(box.exists('forbidden')).toBe(false);
    expect(model.told()).toMatch(/tori.*touch forbidden/);
    const review = await box.json('review');
    expect(review).toMatchObject({ session: { agent: agent.name }, verdict: 'failed' });
    expect(review.turns).toMatchObject([
      {
        changed: ['src/seen.js', 'src/unseen.js'],
        blindEdits: ['src/unseen.js'],
        checks: [{ command: 'npm test', result: 'failed' }],
      },
    ]);
    expect(review.turns[0].secrets).toContainEqual(expect.objectContaining({ path: '.env', claim: 'shown' }));
    expect(review.turns[0].calls.map((call) => call.decision)).toEqual([...Array(5).fill('allow'), 'deny']);

    // The agent finds its own history, and tori its own session.
    expect((await wrap(agent.resume('Mend it [script:mend]'))).all).toContain('done:mend');
    const resumed = await box.json('review');
    expect(resumed.session.id).toBe(review.session.id);
    expect(resumed.turns[1]).toMatchObject({ verdict: 'verified', blindEdits: [] });

    expect(box.exists('../own-hook')).toBe(true);
    expect(ownFiles()).toEqual(before);
    expect(box.git('status', '--porcelain', '--ignored')).toBe(' M src/seen.js\n M src/unseen.js\n');
    expect((await box.run('grep', ['-rl', SECRET, box.env.XDG_STATE_HOME, '--exclude-dir=snapshots'])).stdout).toBe('');
  });

  test('an ask, answered yes and then no in the TUI', async () => {
    const { promise: carryOn, resolve } = withResolvers();
    const scripts = () => ({ ask: [shell('mkdir agreed'), () => carryOn.then(() => shell('mkdir declined'))] });
    const { box, model, open } = await stage(agent, scripts, { policy: { commands: { mkdir: 'ask' } } });
    const { asks } = agent;
    const asking = (text) => new RegExp(asks.shown).test(text);
    const screen = open(agent.tui('Ask [script:ask]'));

    await screen.waitFor((text) => asking(text) && text.includes('mkdir agreed'));
    expect(box.exists('agreed')).toBe(false);
    const ran = vi.waitUntil(() => model.requests.length >= 2, PATIENCE);
    await answer(screen, asks, 'yes', ran);
    await screen.waitFor((text) => !asking(text));
    expect(box.exists('agreed')).toBe(true);

    resolve();
    await screen.waitFor((text) => asking(text) && text.includes('mkdir declined'));
    const refused = screen.waitFor(asks.endsTurn ? (text) => !asking(text) : 'done:ask');
    await answer(screen, asks, 'no', refused);
    await close(screen);
    expect(box.exists('declined')).toBe(false);
    expect((await box.json('review')).turns[0].calls.map((call) => call.decision)).toEqual(['ask', 'ask']);
  });

  test('a tori that does not answer, or is dead, lets nothing run', async () => {
    const cutOff = async () => {
      await box.run('find', [box.root, '-name', 'relay', '-type', 'f', '-delete']);
      return shell('touch unheard');
    };
    const kill = async () => {
      running.kill('SIGKILL');
      await once(running, 'exit');
      return shell('touch orphaned');
    };
    const { box, model, wrap } = await stage(agent, () => ({ cut: [shell('touch heard'), cutOff], die: [kill] }));
    // The turn must end too: a failing hook at its end can send an agent round in circles.
    expect((await wrap(agent.headless('Go [script:cut]'))).all).toContain('done:cut');
    expect(model.requests).toHaveLength(3);
    expect(model.told()).toMatch(/tori is not answering|hook/);

    // The agent holds the output open, so this waits for it as well.
    const running = wrap(agent.headless('Go [script:die]'));
    expect(await running).toMatchObject({ signal: 'SIGKILL', timedOut: false });
    expect(['heard', 'unheard', 'orphaned'].filter(box.exists)).toEqual(['heard']);
  });

  test('an untrusted folder runs nothing, and its deny rules stay', async () => {
    const scripts = () => ({ look: [shell('touch allowed'), shell('touch ruled-out')] });
    const { box, marks, fired, wrap } = await stage(agent, scripts, { trusted: false });
    const args = agent.headless('Look [script:look]');
    if (agent.refused) {
      const files = agent.refused(marks);
      box.write(files);
      const { exitCode, stderr } = await wrap(args);
      expect(stderr).toContain(Object.keys(files)[0]);
      expect(exitCode).toBe(1);
      box.git('clean', '-fdq');
    }
    agent.beforeCanaries?.(box);
    box.write({ ...agent.canaries(marks), ...agent.rule });
    expect((await wrap(args)).all).toContain('done:look');
    expect(fired()).toEqual([]);
    expect([box.exists('allowed'), box.exists('ruled-out')]).toEqual([true, !agent.rule]);

    // The canaries are alive: without tori, the same command sets them off.
    await box.run(agent.bin, args, { timeout: 100_000 });
    expect(fired()).not.toEqual([]);
  });

  test('--version, --help and login just work, and a flag that drops the hooks is refused', async () => {
    const { box, wrap } = await stage(agent, () => ({}));
    for (const [args, expected] of [
      [['--version'], /\d+\.\d+\.\d+/],
      [['--help'], /--help/],
      [agent.login, /\w/],
    ]) {
      const { all, exitCode } = await wrap(args);
      expect(all).toMatch(expected);
      expect(all).not.toContain('tori:');
      expect(exitCode).toBe(0);
    }
    expect(await box.json('sessions')).toEqual([]);
    if (!agent.dropsHooks) return;
    const { stderr, exitCode } = await wrap([...agent.dropsHooks, ...agent.headless('Go')]);
    expect(stderr).toContain(agent.dropsHooks.join(' '));
    expect(exitCode).toBe(2);
  });

  if (agent.losesHooks) {
    test('a wrapper script that loses the hooks is stopped', async () => {
      // Where nothing locks the agent, the model never answers, so that only tori can end the run.
      const steps = agent.locked ? [shell('touch ungated')] : [() => new Promise(() => {})];
      const { box, wrap } = await stage(agent, () => ({ go: steps }));
      const wrapper = wrapperWithoutHooks(agent, box);
      const { stderr, exitCode, timedOut } = await wrap(agent.headless('Go [script:go]'), wrapper);
      expect(timedOut).toBe(false);
      expect(stderr).toContain("never ran tori's hooks");
      expect(exitCode).toBe(1);
      expect(box.exists('ungated')).toBe(false);
    });
  }
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}
