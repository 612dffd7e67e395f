import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Workplace } from '../../lib/approvals/workplace.ts';
import { subjectOf } from '../../lib/secrets/own-reads.ts';
import { SecretOpens } from '../../lib/observe/secret-opens.ts';
import { statePath } from '../../lib/paths.ts';
import { Vault } from '../../lib/secrets/vault.ts';
import { sandbox } from '../support/sandbox.ts';

const onLinux = test.runIf(process.platform === 'linux');

function twoSessions() {
  const box = sandbox({ files: { '.env': 'A=1' }, homeFiles: { '.config/gh/hosts.yml': 'a: b' } });
  fs.mkdirSync(statePath(), { recursive: true });
  const start = () => {
    const opens = new SecretOpens(new Vault(box.project, () => []), () => {});
    onTestFinished(() => opens.close());
    opens.callStarted('call');
    return opens;
  };
  return { box, first: start(), start, env: `${box.project}/.env`, login: `${box.home}/.config/gh/hosts.yml` };
}

onLinux("a tori that starts marks nothing in another's call, and the agent's own opens still do", () => {
  const { box, first, start, env } = twoSessions();
  start();
  new Vault(box.project, () => []).refresh();
  expect(first.callEnded('call')).toEqual([]);
  first.callStarted('next');
  fs.readFileSync(env);
  start();
  expect(first.callEnded('next')).toEqual([env]);
});

onLinux('what tori runs for a draft may read a login, and hides no other open', async () => {
  const { box, first, env, login } = twoSessions();
  await new Workplace(box.project).run('cat', [login, env]);
  expect(first.callEnded('call')).toEqual([env]);
  first.callStarted('next');
  fs.readFileSync(login);
  expect(first.callEnded('next')).toEqual([login]);
});

onLinux('a tori that was killed as it read hides nothing from the next call on', () => {
  const { first, env } = twoSessions();
  fs.writeFileSync(statePath('reading', `${subjectOf(env)}.99999999.0`), '');
  first.callStarted('next');
  fs.readFileSync(env);
  expect(first.callEnded('next')).toEqual([env]);
});
