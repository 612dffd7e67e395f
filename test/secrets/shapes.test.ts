import { expect, test } from 'vitest';
import { redactShapes } from '../../lib/secrets/shapes.ts';

test.each([
  'git clone https://me:§@host.test/a.git',
  'curl -H "Authorization: Bearer §" https://host.test',
  "curl -H 'X-Api-Key: §' https://host.test",
  'curl -H "Cookie: §" https://host.test'.replace('§', '¶'),
  'curl -s -u me:§ https://host.test',
  'curl "https://host.test/?a=1&access_token=§&b=2"',
  'DB_PASSWORD=§ npm start',
  'export STRIPE_KEY="§"',
  'deploy --token § --force',
  'deploy --client-secret=§',
  'mysql -u root -p§ shop',
  'docker login -u me -p § host.test',
  'sshpass -p § ssh host.test',
  'aws configure set aws_secret_access_key §',
  'npm config set //host.test/:_authToken=§',
  '{"apiKey": "§", "a": 1}',
  'curl -d "{\\"password\\":\\"§\\"}"',
  'log in with password: §',
])('removes the credential from %s', (line) => {
  expect(redactShapes(line.replace('§', 'hunter22').replace('¶', 'sid=hunter22'))).toBe(
    line.replace(/[§¶]/, '[redacted]'),
  );
});

test.each([
  ['ghp_', 'a1B2'.repeat(9)],
  ['sk-', 'proj-abcdefghij0123456789'],
  ['AKIA', 'ABCDEFGH12345678'],
  ['xoxb-', '1234567890-abcdefghijkl'],
  ['eyJ', 'hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl'],
  ['', 'q7ZxK2mWv9TbR4nLp8YcH3sJd6FgA1eUo5Xi'],
  ['-----BEGIN RSA ', 'PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----'],
])('removes a token that starts with "%s"', (prefix, rest) => {
  expect(redactShapes(`use ${prefix}${rest} here`)).toBe('use [redacted] here');
});

test.each([
  'git show 90d4480a1b2c3d4e5f60718293a4b5c6d7e8f901',
  'curl -H "Authorization: Bearer $GITHUB_TOKEN" https://host.test:8080/a@b',
  'API_KEY=$KEY MAX_TOKENS=4096 TOKEN_FILE=a.txt run --password-stdin --sort-key name',
  'fix the token: it expires, and the password reset page',
  'const token = await getToken();',
  'docker run -u 1000:1000 -p 80:80 app && mkdir -p a',
  'pytest -k testHandlesUtf8InputWhenTheFileIsOver2Gigabytes',
  'git commit --author=me -m "auth: handle expiry"',
  'echo $npm_config_user_agent_string task-runner-for-the-whole-repo',
  'rg token src/auth/token.ts:12',
])('leaves %s alone', (line) => expect(redactShapes(line)).toBe(line));
