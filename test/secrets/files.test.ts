import { beforeEach, expect, test, vi } from 'vitest';
import { isSecretFile } from '../../lib/secrets/files.ts';

beforeEach(() => {
  vi.stubEnv('HOME', '/home/é u');
  return () => vi.unstubAllEnvs();
});
const at = (name) => (name.startsWith('~') ? `/home/é u${name.slice(1)}` : `/p/${name}`);

test.each(
  `.env .env.local a/.env.production .ENV tls.pem a.key id_rsa id_ed25519 id_ecdsa id_dsa id_rsa.bak credentials credentials.json
  .netrc ~/.aws/config ~/.aws/sso/cache/a.json ~/.config/gh/hosts.yml ~/.ssh/work .dev.vars .git-credentials .pypirc
  kubeconfig ~/.kube/config ~/.docker/config.json .env.example.local .boto ~/.azure/accessTokens.json
  ~/.config/containers/auth.json`.split(/\s+/),
)('%s is secret', (name) => expect(isSecretFile(at(name), [])).toBe(true));

test.each(
  `.env.example .env.local.sample .env.template .dev.vars.example .envrc env id_rsa.pub ~/.ssh/work.pub ~/.ssh/config
  ~/.ssh/known_hosts ~/.ssh/known_hosts.old ~/.ssh/authorized_keys ~/.ssh ~/.awsome/a .aws/config keys.ts monkey
  credentials.ts locales/auth.json .npmrc .env/bin/python`.split(/\s+/),
)('%s is not', (name) => expect(isSecretFile(at(name), [])).toBe(false));

test.each([
  ['*.secret', 'a/b.secret', true],
  ['*.secret', 'a.secret/b', false],
  ['key?.txt', 'key1.txt', true],
  ['key?.txt', 'key12.txt', false],
  ['a[1](x).txt', 'a[1](x).txt', true],
  ['~/vault/', '~/vault/a/b', true],
  ['~/vault', '~/vault/a', true],
  ['~/vault/', '~/vaults/a', false],
  ['~/vault/', 'vault/a', false],
  ['private/', 'a/private/b', true],
  ['./private/**', 'private/b', true],
  ['/p/a/', 'a/b', true],
  ['', 'a', false],
])('the pattern %s on %s gives %s', (pattern, name, wanted) => {
  expect(isSecretFile(at(name), [pattern])).toBe(wanted);
});
