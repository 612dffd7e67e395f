import fs from 'node:fs';
import { expect, test } from 'vitest';
import { story } from './story.ts';

const claims = (s) => s.last().secrets.map(({ claim, path }) => `${claim} ${path.replace(s.box.home, '~')}`);
const begin = (options) => {
  const s = story({ homeFiles: { '.aws/credentials': 'x', 'vault/deep/note': 'x' }, ...options });
  s.turn();
  return s;
};

test.each([
  ['cat .env', 'named .env'],
  ['head -50 .env', 'named .env'],
  ["rg 'USER|PASS' .env", 'named .env'],
  ['docker run --env-file=.env app', 'named .env'],
  ['cp ~/.aws/credentials /tmp', 'named ~/.aws/credentials'],
  ['cd backend && cat .env', 'named backend/.env'],
  ['grep TOKEN .dev.vars', 'named .dev.vars'],
  ['wc -l < .env', 'named .env'],
  ['bash -c "cat .env"', 'named .env'],
  ['cat .npmrc', 'named .npmrc'],
  ['cat plain/.npmrc', undefined],
  ['cat .env.example', undefined],
  ['cat missing.pem', undefined],
  ['cd src && cat .env', undefined],
  ['ls python/.env', undefined],
  ["cat > src/c.js <<'END'\nrows.map((r) => r.key)\nEND", undefined],
])('%j is marked as %s', (command, expected) => {
  const s = begin({
    files: {
      'backend/.env': 'x',
      '.dev.vars': 'x',
      '.env.example': 'x',
      '.npmrc': '//registry.example.test/:_authToken=4f9a1c77e0b24d6f8a3e\n',
      'plain/.npmrc': 'save-exact=true\n',
      'python/.env/pyvenv.cfg': 'x',
    },
  });
  s.sh(command);
  expect(claims(s)).toEqual(expected ? [expected] : []);
});

test('a read, a search of the file and an attachment all read it', () => {
  const s = begin();
  for (const look of [() => s.read('.env'), () => s.search('.env'), () => s.turn('see @.env', ['.env', 'no.pem'])]) {
    s.turn();
    look();
    expect(claims(s)).toEqual(['read .env']);
    expect(s.badges()).toEqual(['Read .env']);
  }
});

test('a match printed from a secret file reads it, and a count or a bare name does not', () => {
  const s = begin();
  s.search('.', '.env\n');
  s.sh('grep -rc PORT .', 0, { output: './.env:1\n' });
  s.sh('cat log | grep PORT', 0, { output: '.env:1:PORT\n' });
  s.list('.env');
  expect(claims(s)).toEqual([]);
  s.sh('grep -r PORT .', 0, { output: './.env:PORT=3000\n' });
  expect(claims(s)).toEqual(['read .env']);
});

test('a file is listed once for each claim, and several files are counted', () => {
  const s = begin({ files: { 'tls.key': 'x' } });
  const seen = [s.absolute('.env')];
  s.sh('cat .env');
  s.sh('cat .env', 0, { opened: seen, shown: seen });
  expect(claims(s)).toEqual(['named .env', 'opened .env', 'shown .env']);
  expect(s.badges()).toEqual(['Command named .env']);
  s.read('tls.key');
  expect(s.badges()).toEqual(['2 secret files']);
});

test('a call that did not run marks nothing', () => {
  const s = begin();
  s.sh('cat .env', 0, { decision: 'deny' });
  s.sh('cat .env', 0, { decision: 'ask', later: true });
  s.sh('cat .env', null, { status: 'rejected' });
  s.read('.env', { status: 'failed' });
  expect(claims(s)).toEqual([]);
  expect(s.review().assurances).toContain('No secret read seen.');
});

test('an approved ask is marked, and so is an allowed call whose result was lost', () => {
  const s = begin();
  s.sh('cat .env', 0, { decision: 'ask' });
  s.read('.env', { later: true });
  expect(claims(s)).toEqual(['named .env', 'read .env']);
});

test('the mark outlives the file', () => {
  const s = begin();
  s.sh('cat .env');
  fs.rmSync(s.absolute('.env'));
  expect(claims(s)).toEqual(['named .env']);
});

test('a link is followed either way, and names one file', () => {
  const s = begin({ files: { 'shared/values': 'x' } });
  fs.symlinkSync('.env', s.absolute('harmless'));
  fs.symlinkSync('shared/values', s.absolute('.env.local'));
  fs.symlinkSync(s.box.project, s.absolute('~/shortcut'));
  s.sh('cat harmless .env.local ~/shortcut/.env');
  expect(claims(s)).toEqual(['named .env', 'named .env.local']);
});

test("patterns add to the list, for old turns too, and a repository's own do not", () => {
  const s = begin({ files: { 'a.secret': 'x', '.tori/settings.json': { secretWatch: { enabled: false } } } });
  s.sh('cat a.secret ~/vault/deep/note .env');
  expect(claims(s)).toEqual(['named .env']);
  s.settings({ secretWatch: { patterns: ['*.secret', '~/vault/'] } });
  expect(claims(s)).toEqual(['named a.secret', 'named ~/vault/deep/note', 'named .env']);
  s.add({ type: 'turn-end' });
  s.turn();
  s.read('a.secret');
  expect(s.live.badges()).toBe('Read a.secret');
});

test('patterns that are no list of strings are ignored, and the other settings hold', () => {
  const s = begin();
  s.settings({ secretWatch: { patterns: 7 }, blindEdits: { enabled: false } });
  s.read('.env');
  s.edit('src/a.js');
  expect(s.last()).toMatchObject({ secrets: [{ path: '.env' }], blindEdits: [] });
});

test('switched off, there is no mark and no assurance', () => {
  const s = begin();
  s.read('.env');
  s.settings({ secretWatch: { enabled: false } });
  expect(claims(s)).toEqual([]);
  expect(s.live.badges()).toBeUndefined();
  expect(s.review().assurances).toContain('Secret watch is switched off.');
});

test('an open outside any call is weaker evidence', () => {
  const s = begin();
  s.add({ type: 'access', opened: [s.absolute('.env')] });
  expect(s.last().secrets).toEqual([{ path: '.env', claim: 'opened', weak: true }]);
});
