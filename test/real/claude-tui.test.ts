import { expect, test } from 'vitest';
import { bash, claudeBox } from './support/claude-run.ts';

const SHOP = {
  '.gitignore': '.env\n',
  '.env': 'API_TOKEN=k9Qz71LmXv04TbWe\n',
  'a.js': 'module.exports = 1;\n',
  'package.json': { scripts: { test: 'node -e "process.exit(require(\'./a.js\') === 3 ? 0 : 1)"' } },
};
const ALLOW_ALL = ['--allowedTools', 'Bash,Edit,Read'];
const DIALOG = 'Do you want to proceed';

test("each turn's badge shows on Claude's screen, /clear keeps the session, and a summary follows the exit", async () => {
  const box = await claudeBox(
    ({ read, edit }) => ({
      first: [read('.env'), edit('a.js', '1', '2'), bash('npm test')],
      fix: [edit('a.js', '2', '3'), bash('npm test')],
      again: [edit('a.js', '3', '4')],
    }),
    { files: SHOP },
  );
  const claude = await box.tui({ flags: ['--auto'], args: ALLOW_ALL });
  await claude.submit('[script:first]');
  await claude.waitFor(/tori: Checks failed.*npm test.*Read \.env.*Edited\s+without\s+reading/s);
  await claude.submit('[script:fix]');
  await claude.waitFor(/tori: Verified.*Checked in a later turn/);
  await claude.submit('/clear');
  await claude.waitFor((text) => !text.includes('done:fix'));
  await claude.submit('[script:again]');
  await claude.waitFor(/tori: Unverified/);
  expect(await claude.quit()).toBe(0);
  await claude.waitFor(/3 turns, 6 calls.*tori review/);

  expect(await box.json('sessions')).toHaveLength(1);
  expect(await box.json('review')).toMatchObject({
    session: { unattended: false },
    turns: [
      { verdict: 'verified', settledLater: true, blindEdits: ['a.js'] },
      { verdict: 'verified', blindEdits: [] },
      // The model no longer knows the file.
      { verdict: 'unverified', blindEdits: ['a.js'] },
    ],
  });
});

test('an ordinary ask is left to Claude, whose saved answers still hold, and a rule forces its dialog', async () => {
  const box = await claudeBox(() => ({ main: [bash('touch saved'), bash('mkdir ruled')] }), {
    homeFiles: { '.config/tori/policy.yaml': 'policy:\n  commands:\n    mkdir: ask\n' },
  });
  const claude = await box.tui({ args: ALLOW_ALL });
  await claude.submit('[script:main]');
  await claude.waitFor('The rule "mkdir: ask" applies');
  expect([box.exists('saved'), box.exists('ruled')]).toEqual([true, false]);
  await claude.answer(DIALOG, '\r');
  await claude.waitFor('done:main');
  expect(box.exists('ruled')).toBe(true);
  expect((await box.tori(['audit'])).stdout).toMatch(/ask .*touch saved.*Left to the agent/);
});

test('a check that was rejected checked nothing, and one that was interrupted has no exit', async () => {
  const box = await claudeBox(
    ({ edit }) => ({ rejected: [edit('a.js', '1', '3'), bash('npm test')], interrupted: [bash('npm run test:slow')] }),
    { files: { ...SHOP, 'package.json': { scripts: { test: 'true', 'test:slow': 'touch started; sleep 600' } } } },
  );
  const claude = await box.tui({ args: ['--allowedTools', 'Edit,Bash(npm run:*)'] });
  await claude.submit('[script:rejected]');
  await claude.answer(DIALOG, '\x1b');
  await claude.submit('[script:interrupted]');
  await expect.poll(() => box.exists('started'), { timeout: 30_000 }).toBe(true);
  claude.type('\x1b');
  await claude.waitFor(/test:slow[^]*Interrupted/);
  await claude.quit();
  expect((await box.json('review')).turns).toMatchObject([
    { verdict: 'unverified', checks: [] },
    { checks: [{ command: 'npm run test:slow', result: 'unseen' }] },
  ]);
});

test('tori insert leaves text at the prompt, and submits nothing', async () => {
  const box = await claudeBox(() => ({}));
  const claude = await box.tui();
  await box.tori(['insert', 'first line\x1b[201~\rsecond line'], { reject: true });
  await claude.waitFor('second line');
  expect(box.model.requests).toEqual([]);
});

test('a push that the person allowed is not asked about again as git starts', async () => {
  const box = await claudeBox(() => ({ main: [bash('git push origin "$(git branch --show-current)"')] }));
  box.git('init', '-q', '--bare', '../origin.git');
  box.git('remote', 'add', 'origin', '../origin.git');
  const claude = await box.tui({ flags: ['--auto'], args: ALLOW_ALL });
  await claude.submit('[script:main]');
  await claude.answer(DIALOG, '\r');
  await claude.waitFor('done:main');
  expect(box.git('ls-remote', 'origin')).toContain('refs/heads/main');
  expect((await box.json('review')).turns[0].calls).toHaveLength(1);
});
