import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DENIED_BY_DEFAULT } from '../../lib/box/deny-list.ts';
import { explainer } from '../../lib/gate/explain.ts';
import { sandbox } from '../support/sandbox.ts';

function onList(box, options = { unattended: true }) {
  const explain = explainer(box.project, { auto: true, ...options });
  return async (command) => {
    const { decision, reason } = await explain(command);
    return decision === 'deny' ? /(?:^|: )([^:]+) is on the deny list/.exec(reason)?.[1] : undefined;
  };
}

const HELD = {
  aws: [
    ...['aws s3 ls', '/usr/local/bin/aws s3 ls', './cloud s3 ls', 'AWS s3 ls', '\\aws s3 ls', 'T=aws; $T s3 ls'],
    ...['env -i A=1 timeout 5 nice aws s3 ls', 'echo s3 | xargs aws', 'echo "$(aws s3 ls)"', 'sh -c "ls && aws s3 ls"'],
    ...['python3 -m awscli s3 ls', 'python3 /usr/bin/aws s3 ls', 'uvx --from awscli aws', 'nix run nixpkgs#awscli2'],
    ...['docker run --rm -e A=1 amazon/aws-cli:2 s3 ls', 'aws-vault exec dev -- aws s3 ls'],
  ],
  wrangler: [
    ...[
      'npx -y wrangler@3 dev',
      'pnpm wrangler dev',
      'pnpm dlx wrangler dev',
      'yarn run wrangler dev',
      'bunx wrangler',
    ],
    ...['node_modules/.bin/wrangler dev', 'node node_modules/wrangler/bin/wrangler.js', 'deno run -A npm:wrangler'],
  ],
  firebase: ['npx firebase-tools@latest projects:list', 'node node_modules/firebase-tools/lib/bin/firebase.js'],
  railway: ['npx @railway/cli status'],
  psql: [
    'sudo -u postgres psql',
    'docker compose exec -u root db psql',
    'ssh -p 22 db "psql -l"',
    'find . -exec psql {} +',
  ],
};
const FREE = [
  ...['command -v aws', 'which kubectl', 'echo terraform apply', 'grep -r psql .', 'git commit -m "aws s3"', 'ls helm'],
  ...['pnpm add wrangler', 'npm install -g vercel', 'node scripts/vercel.js', 'python3 sam.py', 'docker run mysql'],
  ...['docker exec -u root mysql ls', 'ssh vault ls', 'node node_modules/firebase/postinstall.js', 'sqlite3 a.db'],
];

test('no spelling dodges the list, and a mere mention is not on it', async () => {
  const box = sandbox({ homeFiles: { 'bin/aws': '#!/bin/sh\n' } });
  fs.symlinkSync(path.join(box.home, 'bin/aws'), path.join(box.project, 'cloud'));
  const entry = onList(box);
  for (const [name, commands] of Object.entries(HELD))
    for (const command of commands) expect.soft(await entry(command), command).toBe(name);
  for (const command of FREE) expect.soft(await entry(command), command).toBeUndefined();
  expect(await onList(box, {})('aws s3 ls')).toBeUndefined();
});

test('the settings add and except, the longest entry wins, and no allow rule does', async () => {
  const denyList = { add: ['make deploy', 'psql prod', 'NPX'], except: ['kubectl get', 'psql'] };
  const homeFiles = {
    '.config/tori/settings.json': { denyList },
    '.config/tori/policy.yaml': 'policy: {commands: {aws: allow}, rules: {shell: allow}}',
  };
  const commands = ['make deploy', 'make', 'kubectl -n web get pods', 'kubectl logs a', 'psql dev', 'psql prod', 'aws'];
  const entries = await Promise.all([...commands, 'npx jest'].map(onList(sandbox({ homeFiles }))));
  expect(entries).toEqual(['make deploy', undefined, undefined, 'kubectl', undefined, 'psql prod', 'aws', 'NPX']);
});

test('the docs list every default', () => {
  const page = fs.readFileSync(path.join(import.meta.dirname, '../../docs/box.md'), 'utf8');
  for (const [kind, names] of Object.entries(DENIED_BY_DEFAULT))
    expect(page).toContain(`| ${kind} | \`${names.join('` `')}\` |`);
});
