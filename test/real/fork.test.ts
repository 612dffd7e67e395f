// What the real `gh pr checkout` leaves behind, with its API and its ssh both answered from this test's folder.
import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { forge } from '../project/forge.ts';

test.each([
  ['a fork', '7', false, /tracks refs\/pull\/7\/head/],
  ['a fork that maintainers may edit', '7', true, /tracks github.com\/stranger\/app/],
  ['a fork, detached', '7 --detach; git fetch', false, /FETCH_HEAD/],
  ["the project's own branch", '8', false, /^$/],
])('gh pr checkout of %s', async (_name, args, maintainerCanModify, trace) => {
  const box = await forge();
  const isCrossRepository = args.startsWith('7');
  const pullRequest = {
    number: parseInt(args),
    headRefName: isCrossRepository ? 'fix' : 'feature',
    headRepository: { name: 'app' },
    headRepositoryOwner: { login: isCrossRepository ? 'stranger' : 'acme' },
    isCrossRepository,
    maintainerCanModify,
  };
  const repository = { name: 'app', owner: { login: 'acme' }, defaultBranchRef: { name: 'main' }, pullRequest };
  const api = http.createServer((_request, response) => response.end(JSON.stringify({ data: { repository } })));
  await once(api.listen(`${box.temp}/api`), 'listening');
  onTestFinished(() => void api.close());
  box.writeHome({
    '.config/gh/config.yml': `git_protocol: ssh\nhttp_unix_socket: ${box.temp}/api\n`,
    ssh: `#!/bin/sh\ncd ${box.root}/forge && eval "$2"\n`,
  });
  const env = { GH_TOKEN: 'dummy', GH_REPO: 'acme/app', GIT_SSH: `${box.home}/ssh`, GIT_SSH_VARIANT: 'simple' };
  await box.sh(`git remote set-url origin git@github.com:acme/app.git; gh pr checkout ${args}`, { env });
  expect(box.exists(pullRequest.headRefName)).toBe(true);
  expect((await box.trace()) ?? '').toMatch(trace);
});
