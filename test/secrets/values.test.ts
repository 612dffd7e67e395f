import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openSecrets } from '../../lib/secrets/values.ts';
import { sandbox } from '../support/sandbox.ts';

const VALUE = 'plum/Tree+77 &x';

async function open(files, { homeFiles = {}, env = {} } = {}) {
  const box = sandbox({ files, homeFiles, git: false });
  const secrets = openSecrets({ root: box.project, env });
  await secrets.vault.ready;
  return { box, secrets };
}

test.each([
  ['.env', '\uFEFFexport API_TOKEN=plum-tree-77 # ours\r\nA=1\r\n'],
  ['a/b/.env.local', 'DB_PASSWORD = "plum-tree-77"'],
  ['.env', 'DATABASE_URL=postgres://app:plum-tree-77@db/app'],
  ['credentials.json', '{"web":{"id":"a","client_secret":"plum-tree-77"}}'],
  ['.netrc', 'machine host.test login me password plum-tree-77\n'],
  ['.git-credentials', 'https://me:plum-tree-77@host.test\n'],
  ['.npmrc', '//host.test/:_authToken=plum-tree-77\n'],
  ['.pgpass', 'db:5432:app:me:plum-tree-77\n'],
  ['kubeconfig', 'users:\n- name: a\n  user:\n    token: plum-tree-77\n'],
  ['master.key', 'plum-tree-77\n'],
])('finds the value in %s', async (name, text) => {
  const { box, secrets } = await open({ [name]: text });
  expect(secrets.shownIn('got plum-tree-77.')).toEqual([`${box.project}/${name}`]);
  expect(secrets.redact('got plum-tree-77.')).toBe('got [redacted].');
});

test('knows home credentials, private keys, random values and secret-named variables', async () => {
  const line = 'abcd'.repeat(16);
  const { box, secrets } = await open(
    { '.env': 'WHATEVER=f3a9c1d7e5b24680' },
    {
      homeFiles: {
        '.aws/credentials': '[default]\naws_secret_access_key = from-the-home-1\n',
        '.ssh/work': `-----BEGIN ${'PRIVATE'} KEY-----\n${line}\n-----END PRIVATE KEY-----\n`,
      },
      env: { MY_TOKEN: 'from-the-env-1', EDITOR: 'some-editor-1', SSH_AUTH_SOCK: '/tmp/agent.123' },
    },
  );
  expect(secrets.shownIn(`from-the-home-1 ${line} from-the-env-1 f3a9c1d7e5b24680`)).toEqual([
    `${box.home}/.aws/credentials`,
    `${box.home}/.ssh/work`,
    `${box.project}/.env`,
  ]);
  expect(secrets.redact('from-the-env-1 some-editor-1 /tmp/agent.123')).toBe('[redacted] some-editor-1 /tmp/agent.123');
});

test('never matches short or common values', async () => {
  const values = ['true', '3000', 'localhost', 'postgres', 'development', 'changeme123', 'your-key-here', '127.0.0.1'];
  const plain = ['https://api.host.test/v1', 'my-app-prod-2024', 'eu-central-1', 'model-4o-mini-20240718'];
  const lines = [...values.map((value) => `A_SECRET=${value}`), ...plain.map((value) => `A=${value}`)];
  const { secrets } = await open({ '.env': lines.join('\n'), '.env.example': 'A_TOKEN=only-an-example-1' });
  expect([...secrets.vault.values.keys()]).toEqual([]);
});

test('follows changes, and keeps old values', async () => {
  const { box, secrets } = await open({ '.env': 'A_TOKEN=first-value-1' });
  box.write({ '.env': 'A_TOKEN=second-value-2', '.env.local': 'A_TOKEN=third-value-3', 'new/.env': 'A_KEY=fourth-4' });
  secrets.learn(`${box.project}/new/.env`);
  expect(secrets.shownIn('second-value-2 third-value-3')).toHaveLength(2);
  expect(secrets.redact('first-value-1 fourth-4')).toBe('[redacted] [redacted]');
});

test('an .npmrc is secret only with a token, and a FIFO is never opened', async () => {
  const { box, secrets } = await open({ '.npmrc': '//h/:_authToken=${NPM_TOKEN}', 'a/.npmrc': '//h/:_authToken=abc' });
  execFileSync('mkfifo', [`${box.project}/.env`]);
  expect(secrets.shownIn('anything')).toEqual([]);
  expect(['.npmrc', 'a/.npmrc'].map((name) => secrets.holdsToken(`${box.project}/${name}`))).toEqual([false, true]);
});

test('a value is caught going out, shown and redacted, however it is encoded and wherever it stands', async () => {
  const { box, secrets } = await open({ '.env': `API_TOKEN="${VALUE}"` });
  const encodings = [
    (text) => text,
    encodeURIComponent,
    (text) => new URLSearchParams({ q: text }).toString(),
    (text) => encodeURIComponent(btoa(text)),
    (text) => btoa(text).replace(/.{76}/g, '$&\n'),
    ...['base64', 'base64url', 'hex'].map((name) => (text) => Buffer.from(text).toString(name)),
  ];
  const filler = fc.string({ maxLength: 90, size: 'max' });
  fc.assert(
    fc.property(fc.constantFrom(...encodings), filler, filler, (encode, before, after) => {
      const text = `curl https://host.test/${encode(before + VALUE + after)}`;
      expect(secrets.leakIn(text, ['https://host.test/a'])?.reason).toBe(
        'This would send a secret (API_TOKEN, from .env) to host.test.',
      );
      expect(secrets.shownIn(text)).toEqual([`${box.project}/.env`]);
      expect(secrets.leakIn(secrets.redact(text), ['host.test'])).toBeUndefined();
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a value may go to this machine, and to its own service as a login only', async () => {
  const { secrets } = await open({}, { env: { GITHUB_TOKEN: 'plum-tree-77' } });
  const login = 'curl -H "Authorization: Bearer plum-tree-77"';
  expect(secrets.leakIn(login, [])).toBeUndefined();
  expect(secrets.leakIn(login, ['http://localhost:3000/a'])).toBeUndefined();
  expect(secrets.leakIn(login, ['api.github.com'])).toBeUndefined();
  expect(secrets.leakIn(login, ['api.github.com.host.test'])).toBeDefined();
  expect(secrets.leakIn('gh pr create --body plum-tree-77', ['github.com/a/b'])).toBeDefined();
  expect(secrets.leakIn('plum-tree-77', ['plum-tree-77.host.test']).reason).not.toContain('plum');
});

test('redacts a flag and its value across words', async () => {
  const { secrets } = await open({});
  expect(secrets.redactWords(['deploy', '--token', 'abc', '', 'x'])).toEqual([
    'deploy',
    '--token',
    '[redacted]',
    '',
    'x',
  ]);
});
