// Drafts of pull requests, reviews and merges, looked up and carried out by the real gh.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { describeDraft } from '../../lib/approvals/describe.ts';
import { listDrafts } from '../../lib/approvals/drafts.ts';
import { sendDraft } from '../../lib/approvals/spend.ts';
import { approveAll, project, waiting, worker } from '../approvals/support.ts';
import { standIn } from './support/github.ts';

async function start({ pull = false } = {}) {
  const box = project();
  const github = await standIn(box);
  if (pull) {
    box.git('push', '-qu', 'origin', 'topic');
    github.addPull({ headRefName: 'topic' });
  }
  const moveHead = () => (box.commit('Later'), box.git('push', '-q', 'origin', 'topic'));
  return { box, github, moveHead, ...(await worker(box)) };
}

test('a pull request with a heredoc for its body is opened as approved, from the approved commit', async () => {
  const { box, github, told } = await start();
  const body = '## Summary\n- Fixes `sum()` for $5, "quoted" (and it\'s tested)\n\n\tCafé';
  const command = `gh pr create --draft --title "Fix the sum" --body "$(cat <<'EOF'\n${body}\nEOF\n)"`;
  expect(await told(command)).toContain('Open "Fix the sum" on github.com/acme/app, topic at');
  const [{ id }] = await approveAll();
  const { text, diff } = describeDraft(id);
  expect(text).toMatch(/Branches +topic into main\nCommit +\w{40}[^]*a draft[^]*│ ## Summary/);
  expect([diff, github.writes, box.remote('topic')]).toEqual([expect.stringContaining('+Fix the sum'), [], '']);

  expect(await told(command)).toContain('Opened https://github.com/acme/app/pull/1');
  expect(await told(command)).toContain('has been spent');
  const open = { title: 'Fix the sum', body, draft: true, baseRefName: 'main', headRefName: 'topic' };
  expect(github.writes).toMatchObject([{ open }]);
  expect(box.remote('topic')).toBe(box.head);
});

test('a body file is bound by its content, however the request is spelt', async () => {
  const { box, github, told } = await start();
  box.write({ 'body.md': 'Approved', 'pr.json': { title: 'T', body: 'Approved', head: 'topic', base: 'main' } });
  for (const command of [
    'gh pr create -t T -F body.md',
    'gh pr create -R acme/app -t=T -b "$(cat body.md)" -B main -H acme:topic',
    'cat body.md | gh pr new --title=T --body-file -',
    "gh api 'repos/{owner}/{repo}/pulls' -f title=T -F body=@body.md -F head={branch} -f base=main",
    'gh api -X POST /repos/acme/app/pulls --input pr.json',
    `gh api graphql -f id=R_1 -f query='mutation($id: ID!) { createPullRequest(input: {repositoryId: $id, title: "T", body: "Approved", headRefName: "topic", baseRefName: "main"}) { pullRequest { url } } }'`,
  ])
    expect(await told(command), command).toContain(`Draft ${listDrafts()[0]?.id} waits`);
  const [{ id }] = await approveAll();

  box.write({ 'body.md': 'Changed' });
  expect(await told('gh pr create -t T -F body.md')).toContain('differs in: body.');
  expect(await told('echo Approved > body.md; gh pr create -t T -F body.md')).toContain('no draft was left');
  expect(github.writes).toEqual([]);
  await sendDraft(id, 'a test');
  expect(github.writes).toMatchObject([{ open: { body: 'Approved' } }]);
});

test('a pull request is refused when its branch has moved, here or on the remote', async () => {
  const { box, github, told } = await start();
  await told('gh pr create --fill');
  const [{ id, action }] = await approveAll();
  expect(action).toMatchObject({ title: 'Fix the sum', body: '' });
  const later = box.commit('Later');
  expect(await told('gh pr create --fill')).toContain('differs in: title, body, commit.');
  expect(waiting()[0].action).toMatchObject({ title: 'topic', body: '- Fix the sum\n- Later' });

  box.git('push', '-q', 'origin', 'topic');
  box.git('reset', '-q', '--hard', box.head);
  expect(await told('gh pr create --fill')).toContain('topic on origin has moved');
  await expect(sendDraft(id, 'a test')).rejects.toThrow('rejected');
  expect([github.writes, box.remote('topic')]).toEqual([[], later]);
});

test('a pull request from a fork pushes to the fork', async () => {
  const { box, github, told } = await start();
  box.git('init', '-q', '--bare', '../forge/me/app.git');
  box.git('remote', 'rename', 'origin', 'upstream');
  box.git('remote', 'add', 'origin', 'git@github.com:me/app.git');
  await told('gh pr create --fill');
  await approveAll();
  await told('gh pr create --fill');
  expect(github.writes).toMatchObject([{ open: { headRefName: 'me:topic', repositoryId: 'R_1' } }]);
  expect([box.remote('topic', 'origin'), box.remote('topic')]).toEqual([box.head, '']);
});

test('each action of a line needs its own approval', async () => {
  const { box, github, told } = await start();
  expect(await told('gh pr create --fill && gh pr merge --squash')).toMatch(
    /waits.*No draft was left for `gh pr merge`/,
  );
  await approveAll();
  await told('gh pr create --fill && gh pr merge --squash');
  const line = 'git push -u origin topic && gh pr create --fill';
  expect(await told(line)).toMatch(/waits for the person: Push.*is approved, and has not been spent/);
  expect([github.writes, box.remote('topic')]).toEqual([[], '']);
  await approveAll();
  expect(await told(line)).toContain('Opened');
  expect(await told('gh pr merge --squash')).toContain('waits for the person: Squash and merge');
  expect(github.writes).toHaveLength(1);
});

test('a review names its verdict and every comment, and is pinned to the head that was read', async () => {
  const { box, github, told, moveHead } = await start({ pull: true });
  const comments = [
    { path: 'a.txt', line: 1, body: 'Why?' },
    { path: 'b.txt', line: 9, body: 'Typo' },
  ];
  const fields = comments.map(
    (each) =>
      `-f 'comments[][path]=${each.path}' -F 'comments[][line]=${each.line}' -f 'comments[][body]=${each.body}'`,
  );
  const command = `gh api repos/acme/app/pulls/1/reviews -f event=REQUEST_CHANGES -f body=Close ${fields.join(' ')}`;
  await told(command);
  const threads = '[{path: "a.txt", line: 1, body: "Why?"}, {path: "b.txt", line: 9, body: "Typo"}]';
  const input = `{pullRequestId: "PR_1", event: REQUEST_CHANGES, body: "Close", threads: ${threads}}`;
  expect(
    await told(`gh api graphql -f query='mutation { addPullRequestReview(input: ${input}) { clientMutationId } }'`),
  ).toContain(`Draft ${listDrafts()[0].id} waits`);
  await told('gh pr review --approve');
  expect(listDrafts().map(({ state }) => state)).toEqual(['replaced', 'waiting']);
  const [approval] = await approveAll();
  await told(command);
  const [{ id }] = await approveAll();
  expect(describeDraft(id).text).toMatch(
    /request changes[^]*Comment on a.txt:1\n│ Why\?\n\nComment on b.txt:9\n│ Typo/,
  );
  expect(describeDraft(id).diff).toContain('+Fix the sum');
  expect(await told(command.replace('Typo', 'Fine'))).toContain('differs in: comments.');
  expect(await told(command)).toContain('Submitted');
  expect(github.writes).toEqual([
    { review: { commit_id: box.head, event: 'REQUEST_CHANGES', body: 'Close', comments } },
  ]);

  moveHead();
  expect(await told('gh pr review 1 -a')).toContain('differs in: commit.');
  expect(await told(`${command} -f commit_id=${box.head}`)).toContain('has moved');
  await expect(sendDraft(approval.id, 'a test')).rejects.toThrow('has moved');
  expect(github.writes).toHaveLength(1);
});

test('a pull request that has moved since the agent read it gets no draft until it is read again', async () => {
  const { told, send, moveHead } = await start({ pull: true });
  expect((await send('gh pr diff 1 | head')).decision).toBe('allow');
  moveHead();
  for (const command of ['gh pr review 1 --approve', 'gh pr merge --squash'])
    expect(await told(command)).toContain('which you read');
  await send('gh pr diff --color never');
  expect(await told('gh pr review 1 --approve')).toContain('waits for the person');
});

test('a merge names its method, and is refused if the head or the base changes, even at the last moment', async () => {
  const { box, github, told, moveHead } = await start({ pull: true });
  for (const command of [
    'gh pr merge --squash',
    'gh pr merge https://github.com/acme/app/pull/1 -s',
    'gh api -X PUT repos/acme/app/pulls/1/merge -f merge_method=squash',
    `gh api graphql -f query='mutation { mergePullRequest(input: {pullRequestId: "PR_1", mergeMethod: SQUASH}) { clientMutationId } }'`,
  ])
    expect(await told(command), command).toContain(`Draft ${listDrafts()[0]?.id} waits`);
  const [{ id }] = await approveAll();
  expect(await told('gh pr merge --rebase')).toContain('differs in: method.');
  github.pulls[0].baseRefName = 'release';
  await expect(sendDraft(id, 'a test')).rejects.toThrow('now goes into release');
  github.pulls[0].baseRefName = 'main';
  github.hooks.beforeWrite = moveHead;
  expect(await told('gh pr merge --squash')).toContain('Head branch was modified');
  expect(github.writes).toEqual([]);

  github.hooks.beforeWrite = undefined;
  const command = 'gh pr merge 1 --squash --delete-branch -t Subject -b Text';
  await told(command);
  await approveAll();
  expect(await told(command)).toContain('Done.');
  const expectedHeadOid = box.git('rev-parse', 'topic').trim();
  const merge = { expectedHeadOid, mergeMethod: 'SQUASH', commitHeadline: 'Subject', commitBody: 'Text' };
  expect(github.writes).toMatchObject([{ merge }, { delete: 'heads/topic' }]);
  expect(await told(command)).toContain('already merged');
});

test('what cannot be read exactly, or holds a secret, leaves no draft', async () => {
  const { box, github, told } = await start({ pull: true });
  box.write({ 'leak.md': `Use ghp_${'aB3'.repeat(12)} to log in`, '.env': 'NAME=value' });
  box.writeHome({ 'diary.md': 'Private' });
  fs.symlinkSync('.env', `${box.project}/link.md`);
  for (const [command, advice] of [
    ['gh pr create', 'Give --title'],
    ['gh pr create -t T', 'Give --title'],
    ['gh pr create -t T --editor', 'cannot hold --editor'],
    ['gh pr create --fill --web', 'cannot hold --web'],
    ['gh pr create -t T -b "$UNSET_BODY"', '"$UNSET_BODY" is not known'],
    ['gh pr create -t T -b "Made on $(date)"', '"$(date)" is not known'],
    ['gh pr create -t Two words -b B', 'one argument too many'],
    ['gh pr create -t T -F missing.md', 'cannot be read'],
    ['gh pr create -t T -F ~/diary.md', 'cannot be read'],
    ['gh pr create -t T -F link.md', /cannot be read|secret/],
    ['gh pr create -t T -F leak.md', '"Use [redacted] to log in"'],
    ['gh pr create --fill --head main', 'is the base branch'],
    ['gh pr create --fill -R elsewhere.invalid/acme/app', 'not the host'],
    ['GH_TOKEN=other gh pr create --fill', 'cannot hold GH_TOKEN'],
    ['gh pr review 1', 'exactly one of --approve'],
    ['gh pr review 1 -r', 'needs a body'],
    ['gh pr review 7 -a', 'Could not resolve'],
    ['gh pr merge 1', 'exactly one of --merge'],
    ['gh pr merge 1 --auto -s', 'commits that come later'],
    ['gh api repos/acme/app/pulls/1/reviews -f body=Pending', 'in one request'],
    ['gh api repos/acme/app/pulls -f issue=1 -f head=topic -f base=main', 'cannot hold the field issue'],
    ['gh api repos/acme/app/merges -f base=main -f head=topic', 'Only these requests'],
  ])
    expect(await told(command), command).toMatch(advice);
  expect([listDrafts(), github.writes]).toEqual([[], []]);
});
