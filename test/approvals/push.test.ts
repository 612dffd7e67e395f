import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeDraft } from '../../lib/approvals/describe.ts';
import { answerDraft, draftsFolder, listDrafts, mark, readDraft } from '../../lib/approvals/drafts.ts';
import { awaitAnswer, requestApproval, spendApproval } from '../../lib/approvals/session.ts';
import { sendDraft } from '../../lib/approvals/spend.ts';
import { explainer } from '../../lib/gate/explain.ts';
import { approveAll, project, waiting, worker } from './support.ts';

const PUSH = 'git push -u origin topic';
const policy = (rules) => ({ homeFiles: { '.config/tori/policy.yaml': JSON.stringify({ policy: rules }) } });

test('a push leaves one draft, and goes out once it is approved', async () => {
  const box = project();
  const { told, send } = await worker(box, { auto: false });
  expect(await told(PUSH)).toMatch(/Draft \w+ waits for the person: Push topic at .* run the same command again/);
  await told('cd . && git push --set-upstream origin HEAD 2>&1 | tail -3');
  expect([listDrafts().length, box.remote('topic')]).toEqual([1, '']);

  const [{ id }] = await approveAll();
  const { text, diff } = describeDraft(id);
  expect(text).toContain(`${box.head} to refs/heads/topic`);
  expect([diff.match(/^commit /gm).length, diff]).toEqual([1, expect.stringContaining('+Fix the sum')]);
  expect(await send(PUSH)).toMatchObject({ done: true, message: expect.stringContaining('Pushed topic') });
  expect([box.remote('topic'), box.git('rev-parse', '@{upstream}').trim()]).toEqual([box.head, box.head]);
  expect(box.audit()).toMatch(new RegExp(`${id} approved by a test[^]*${id} spent by[^]*${id} carried out`));

  expect(await told(PUSH)).toContain('nothing to push');
  box.git('push', '-q', 'origin', ':topic');
  expect(await told(PUSH)).toContain('has been spent');
  expect([box.remote('topic'), waiting()]).toEqual(['', []]);
});

test('a branch that has moved needs a new approval, and a newer draft replaces one that waits', async () => {
  const box = project();
  const { told } = await worker(box);
  await told(PUSH);
  const [{ id }] = await approveAll();
  box.commit('Second');
  expect(await told(PUSH)).toContain(`draft ${id} does not cover this, which differs in: commit`);
  await expect(sendDraft(id, 'a test')).rejects.toThrow('topic has moved');
  const third = box.commit('Third');
  await told(PUSH);
  expect(listDrafts().map(({ state }) => state)).toEqual(['approved', 'replaced', 'waiting']);
  expect([waiting()[0].action.updates[0].commit, box.remote('topic')]).toEqual([third, '']);
});

test('what changes after the last look does not get into the push', async () => {
  const box = project();
  const { told } = await worker(box);
  box.git('init', '-q', '--bare', '../forge/acme/other.git');
  await told(PUSH);
  await approveAll();
  // This git stands for a parallel call that wins the race just as the real push starts.
  box.writeHome({
    'bin/git': `#!/bin/sh
case "$*" in push*' tori-'*)
  /usr/bin/git commit -q --allow-empty -m Late
  /usr/bin/git remote set-url origin git@github.com:acme/other.git
  /usr/bin/git config url.git@github.com:acme/other.git.pushInsteadOf git@github.com:acme/app.git
esac
exec /usr/bin/git "$@"`,
  });
  vi.stubEnv('PATH', `${box.home}/bin:${box.env.PATH}`);
  expect(await told(PUSH)).toContain('Done.');
  expect(box.git('log', '-1', '--format=%s')).toBe('Late\n');
  expect([box.remote('topic'), box.remote('topic', '../forge/acme/other.git')]).toEqual([box.head, '']);
});

test('an approval is spent once when calls race, and never by another session', async () => {
  const box = project();
  const [one, other] = [await worker(box), await worker(box)];
  await one.told(PUSH);
  const [{ id }] = await approveAll();
  expect(await other.told(PUSH)).toContain('waits for the person');
  await expect(spendApproval(other.parts, id)).rejects.toThrow('belongs to another session');
  expect(box.remote('topic')).toBe('');

  await Promise.allSettled([one.send(PUSH), one.send(PUSH), ...[1, 2, 3].map(() => sendDraft(id, 'a test'))]);
  expect([box.audit().match(/ spent by /g).length, box.remote('topic')]).toEqual([1, box.head]);
});

test('an approval that was being spent when tori died is gone, and the next draft says so', async () => {
  const box = project();
  const { told } = await worker(box);
  await told(PUSH);
  const [{ id }] = await approveAll();
  mark(id, 'spent', { by: 'its session', at: Date.now() });
  await told(PUSH);
  expect([box.remote('topic'), describeDraft(waiting()[0].id).text]).toEqual([
    '',
    expect.stringContaining('may have gone out'),
  ]);
});

test('an approval expires, a denial is passed on, and a draft takes one answer', async () => {
  const box = project();
  const { told } = await worker(box);
  await told(PUSH);
  const [{ id }] = await approveAll();
  await expect(answerDraft(id, false, 'a test')).rejects.toThrow('already approved');
  vi.useFakeTimers({ toFake: ['Date'], now: readDraft(id).expires, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await expect(sendDraft(id, 'a test')).rejects.toThrow('expired');
  await told(PUSH);
  await answerDraft(waiting()[0].id, false, 'a test', 'Add a test first');
  expect(await told(PUSH)).toMatch(/denied draft \w+, saying "Add a test first"/);
  expect([box.remote('topic'), waiting()]).toEqual(['', []]);
});

test('a draft that is altered on disk is no draft', async () => {
  const box = project();
  await (await worker(box)).told(PUSH);
  const [{ id }] = await approveAll();
  const file = path.join(draftsFolder(), id, 'draft.json');
  expect([fs.statSync(file).mode & 0o077, fs.statSync(path.dirname(file)).mode & 0o077]).toEqual([0, 0]);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"to":"refs/heads/topic"', '"to":"refs/heads/main"'));
  await expect(sendDraft(id, 'a test')).rejects.toThrow('no draft');
});

test('the rest of a line can decline it without spending the approval, but taint cannot', async () => {
  const box = project();
  const { told, parts } = await worker(box);
  await told(PUSH);
  await approveAll();
  expect(await told(`${PUSH} && npm publish`)).toContain('No approval covers that');
  expect(await told(`git commit --allow-empty -m more && ${PUSH}`)).toContain('as a command of its own');
  expect(await told(`git diff --quiet && ${PUSH}`)).toMatch(/has not been spent.*as a command of its own/);
  expect(await told(`${PUSH}; ${PUSH}`)).toContain('as a command of its own');
  expect(await told(`${PUSH} && git push origin topic:other`)).toContain('waits for the person: Push other');
  expect(box.remote('topic')).toBe('');

  parts.log.record({ type: 'taint', source: 'github.com/acme/app' });
  expect(await told(PUSH)).toContain('Done.');
  expect([box.remote('topic'), box.remote('other'), parts.log.taint]).toEqual([box.head, '', 'github.com/acme/app']);
});

test('what is forced, or cannot be read exactly, leaves no draft', async () => {
  const box = project();
  const { told } = await worker(box);
  box.git('push', '-q', 'origin', 'topic');
  box.git('commit', '-q', '--amend', '-m', 'Rewritten');
  box.git('config', 'remote.origin.push', '+refs/heads/topic:refs/heads/topic');
  for (const [command, advice] of [
    ['git push -f origin topic', 'gets no draft'],
    ['git push --force-with-lease', 'gets no draft'],
    ['git push origin +topic', 'gets no draft'],
    ['git push origin :topic', 'gets no draft'],
    ['git push', 'gets no draft'],
    ['git push origin HEAD~0:topic', 'topic on origin has moved'],
    ['git push origin "$UNSET_BRANCH"', 'Write it out'],
    ['git push origin "$(git branch --show-current)"', 'Write it out'],
    ['git push --signed origin topic:new', 'cannot hold --signed'],
    ['git -c push.default=matching push', 'cannot hold git -c'],
    ['GIT_SSL_NO_VERIFY=1 git push origin topic:new', 'GIT_SSL_NO_VERIFY'],
    ['git push ../forge/acme/app.git topic:new', 'Name one of its remotes: origin'],
    ['git push origin missing', 'src refspec missing'],
    ['git subtree push -P a origin new', 'Only a plain git push'],
  ])
    expect(await told(command), command).toContain(advice);
  expect(listDrafts()).toEqual([]);
});

test('a rule that allows a push is for a session that is watched, and one that denies it holds for the tools too', async () => {
  const box = project(policy({ commands: { 'git push': 'allow', 'gh pr merge': 'deny' } }));
  const { told, parts } = await worker(box);
  expect(await told(PUSH)).toContain('waits for the person');
  const explain = (unattended) => explainer(box.project, { unattended })(PUSH);
  expect([await explain(false), await explain(true)]).toMatchObject([{ decision: 'allow' }, { decision: 'deny' }]);
  await expect(requestApproval(parts, { kind: 'merge', method: 'squash' })).rejects.toThrow('gh pr merge: deny');
});

test('a session asks for an approval, waits for it and spends it', async () => {
  const box = project();
  const { parts } = await worker(box);
  await expect(requestApproval(parts, { kind: 'push', refspecs: ['+topic'] })).rejects.toThrow('gets no draft');
  await expect(requestApproval(parts, { kind: 'push', remote: '--mirror' })).rejects.toThrow('remote is not valid');
  const { id } = await requestApproval(parts, { kind: 'push', refspecs: ['topic'] });
  await expect(spendApproval(parts, id)).rejects.toThrow('not answered');
  expect((await awaitAnswer(parts, id, 0)).state).toBe('waiting');
  const answered = awaitAnswer(parts, id, 60_000);
  await approveAll();
  expect((await answered).state).toBe('approved');
  expect([await spendApproval(parts, id), box.remote('topic')]).toEqual([expect.stringContaining('Pushed'), box.head]);
  await expect(spendApproval(parts, id)).rejects.toThrow('has been spent');
});

test("a script's push leaves a draft, and the script goes on once that is approved", async () => {
  const box = project();
  const { env } = await worker(box);
  const script = () => box.run('sh', ['-ec', 'git push origin topic; echo after'], { env });
  expect(await script()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('waits for the person') });
  await approveAll();
  expect([(await script()).stdout, box.remote('topic')]).toEqual(['after', box.head]);
  expect(await script()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('nothing to push') });
});

test('the draft shows every commit that a branch gains, whatever the repository says', async () => {
  const box = project();
  const { told } = await worker(box);
  box.commit('Hide', { '.gitattributes': '* -diff\n', 'b.txt': 'hidden \x1b[2J\n' });
  box.git('replace', 'HEAD', box.head);
  box.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  box.git('push', '-q', 'origin', 'topic');
  box.git('tag', '-am', 'Release notes', 'v1');
  await told('git push origin topic:main v1');
  const { diff, text } = describeDraft(waiting()[0].id);
  for (const part of ['+Fix the sum', '+hidden \\x1b[2J', 'Release notes']) expect(diff).toContain(part);
  expect(text).toContain('refs/tags/v1');
});

test("a merge that drops someone else's work shows in the draft", async () => {
  const box = project();
  box.git('checkout', '-q', 'main');
  box.commit('Their work', { 'theirs.txt': 'theirs\n' });
  box.git('push', '-q');
  box.git('checkout', '-q', 'topic');
  box.git('merge', '-q', '-s', 'ours', '-m', 'Merge', 'main');
  await (await worker(box)).told('git push origin topic:main');
  expect(describeDraft(waiting()[0].id).diff).toMatch(/theirs.txt +\| 1 -/);
});

test('a secret is neither sent nor stored, even when a later commit removes it', async () => {
  const [secret, token] = ['correct-horse-9-battery', `ghp_${'aB3'.repeat(12)}`];
  const box = project({ files: { '.gitignore': '.env\n', 'old.txt': `${token}\n` } });
  box.write({ '.env': `DB_PASSWORD=${secret}\n` });
  const { told } = await worker(box);
  for (const [message, files, reason] of [
    ['Add', { 'a.txt': `connect("${secret}")\n` }, 'DB_PASSWORD, from .env'],
    [`Use ${secret}`, { 'b.txt': 'b' }, 'DB_PASSWORD, from .env'],
    ['Add', { 'a.txt': token }, 'a token'],
    ['Add', { 'deploy.pem': 'x' }, 'a secret file, deploy.pem'],
  ]) {
    box.commit(message, files);
    box.commit('Remove');
    expect(await told(PUSH)).toContain(reason);
    box.git('reset', '-q', '--hard', box.head);
  }
  expect(listDrafts()).toEqual([]);

  box.commit('Drop the old token', { 'old.txt': 'gone\n' });
  await told(PUSH);
  expect(describeDraft(waiting()[0].id)).toMatchObject({
    diff: expect.stringContaining('-[redacted]'),
    text: expect.stringContaining('masked'),
  });
  const { exitCode } = await box.run('grep', [
    '-r',
    '-e',
    secret,
    '-e',
    token,
    draftsFolder(),
    `${draftsFolder()}/../audit.log`,
  ]);
  expect(exitCode).toBe(1);
});

test("none of the repository's programs runs, and its large files still go up", async () => {
  const box = project();
  const hook = `#!/bin/sh\ntouch ${box.project}/ran\n`;
  box.git('remote', 'set-url', 'origin', `file://${box.bare}`);
  box.git('lfs', 'install', '--local', '--skip-repo');
  box.commit('Add a large file', { '.gitattributes': '*.bin filter=lfs\n', 'big.bin': 'large' });
  box.write({ '.git/hooks/pre-push': hook, '.git/hooks/reference-transaction': hook });
  const { told } = await worker(box);
  await told(PUSH);
  await approveAll();
  expect([await told(PUSH), box.exists('ran')]).toEqual([expect.stringContaining('Done.'), false]);
  expect(fs.readdirSync(`${box.bare}/lfs/objects`)).toHaveLength(1);
});
