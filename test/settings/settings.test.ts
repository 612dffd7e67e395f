import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings, updateSettings } from '../../lib/settings/settings.ts';
import { sandbox } from '../support/sandbox.ts';

const FILE = '.config/tori/settings.json';
const withSettings = (value) => sandbox({ git: false, homeFiles: { [FILE]: value } });
const settingsOf = (value) => (withSettings(value), loadSettings());

test('has defaults without a file', () => {
  sandbox({ git: false });
  expect(loadSettings()).toEqual({
    secretWatch: { enabled: true, patterns: [], reads: 'allow' },
    blindEdits: { enabled: true },
    history: { sessionDays: 90, auditDays: 365 },
    denyList: { add: [], except: [] },
    verification: { enabled: true, commands: {} },
    snapshots: { maxFileMB: 20, maxStoreMB: 5120 },
    projects: {},
    lsp: { disabled: [] },
    problems: [],
  });
});

test('reads a file as people type it, beside the keys of another program', () => {
  const box = withSettings(
    '\ufeff{\r\n// mine\r\n"theme": "dark", "secret_watch": {"Reads": "DENY",},\r\n"projects": {"~/app/": {"run": " x "}}}',
  );
  const { secretWatch, projects, problems } = loadSettings();
  expect([secretWatch.reads, projects, problems]).toEqual(['deny', { [`${box.home}/app`]: { run: 'x' } }, []]);
});

test('ignores a bad value and keeps the rest', () => {
  const settings = settingsOf(
    '{"secretWatch": {\n"patterns": "*.x",\n"enabled": false},\n"snapshots": {"maxFileMb ": -1},\n"blindEdit": {}}',
  );
  expect(settings).toMatchObject({ secretWatch: { enabled: false, patterns: [] }, snapshots: { maxFileMB: 20 } });
  expect(settings.damaged).toBeUndefined();
  expect(settings.problems.join('\n')).toMatch(
    /:2: secretWatch.patterns must be a list of strings, not "\*.x". It is ignored/,
  );
  expect(settings.problems.join('\n')).toMatch(/:5: blindEdit is not a setting. Did you mean "blindEdits"\?/);
});

test('reads values as people type and paste them', () => {
  const settings = settingsOf({
    secretWatch: { enabled: 'False', reads: 'ｄｅｎｙ.' },
    snapshots: { maxFileMB: '2.5', maxStoreMB: '1.000' },
    history: { sessionDays: ' 30' },
    denyList: { add: ['fly\u00a0deploy'] },
    projects: { '/a': { run: 'npm\u00a0start' } },
  });
  expect(settings).toMatchObject({
    secretWatch: { enabled: false, reads: 'deny' },
    snapshots: { maxFileMB: 2.5, maxStoreMB: 5120 },
    history: { sessionDays: 30 },
    denyList: { add: ['fly deploy'] },
    projects: { '/a': { run: 'npm start' } },
    problems: [expect.stringContaining('maxStoreMB must be a number above 0, not "1.000"')],
  });
  expect(settingsOf('```json\n{}\n```\n').damaged).toMatch(/:1: has a line of ``` from a Markdown page/);
});

test('points out a misspelt folder', () => {
  const box = withSettings({ projects: { '~/cleint': { run: 'npm start' }, '~/elsewhere': {} } });
  fs.mkdirSync(`${box.home}/client`);
  expect(loadSettings().problems).toEqual([expect.stringContaining('"client"?')]);
});

test('closes a limit whose value is bad', () => {
  const settings = settingsOf({
    secretWatch: { reads: 'never' },
    projects: { '/a': { agents: 'codex', accounts: [1] } },
  });
  expect(settings).toMatchObject({ secretWatch: { reads: 'ask' }, projects: { '/a': { agents: [], accounts: [] } } });
});

test.each([
  ['{\n"lsp": {}\n"projects": {}}', 'settings.json:3: not valid JSON (comma expected at'],
  ['{"projects": {},\n"projects": {}}', ':2: "projects" is given twice'],
  [[], 'must hold keys'],
  [{ project: { '/a': { agents: ['codex'] } } }, 'Did you mean "projects"?'],
  [{ projects: { '/a': { agent: ['codex'] } } }, 'Did you mean "agents"?'],
  [{ projects: { '/a': { allowedAgents: ['codex'] } } }, 'is not a setting'],
  [{ projects: { '/a': ['codex'] } }, 'must hold keys'],
  [{ projects: { app: { agents: ['codex'] } } }, "must be a project's path"],
  [{ projects: { agents: ['codex'] } }, "must be a project's path"],
  [{ projects: [{ path: '/a', agents: ['codex'] }] }, 'must hold keys'],
  [{ projects: { '/a': {}, '/a/': { agents: [] } } }, 'the same folder'],
  [{ projects: { '~/clients/*': { agents: ['codex'] } } }, 'is a pattern'],
  [{ secretWach: { reads: 'deny' } }, 'Did you mean "secretWatch"?'],
  [{ secretWatch: { read: 'deny' } }, 'Did you mean "reads"?'],
  [{ secretWatch: 'deny' }, 'must hold keys'],
  [{ policy: { exec: 'deny' } }, 'Move it to policy.yaml'],
])('is damaged, and is never overwritten: %j', async (value, message) => {
  const box = withSettings(value);
  const before = box.read(`${box.home}/${FILE}`);
  expect(loadSettings().damaged).toContain(message);
  await expect(updateSettings(['blindEdits', 'enabled'], false)).rejects.toThrow(message);
  expect(box.read(`${box.home}/${FILE}`)).toBe(before);
});

test('changes one value, keeping comments and other keys, and refuses a bad one', async () => {
  const box = withSettings('{\n    // mine\n    "theme": "dark"\n}\n');
  await updateSettings(['blindEdits', 'enabled'], false);
  await expect(updateSettings(['snapshots', 'maxFileMB'], 'big')).rejects.toThrow('must be a number');
  expect(loadSettings().blindEdits.enabled).toBe(false);
  expect(box.read(`${box.home}/${FILE}`)).toBe(
    '{\n    // mine\n    "theme": "dark",\n    "blindEdits": {\n        "enabled": false\n    }\n}\n',
  );
  expect(fs.statSync(`${box.home}/${FILE}`).mode & 0o777).toBe(0o600);
});

test('gives usable values whatever the file holds', () => {
  const box = withSettings('');
  const key = fc.constantFrom(
    ...'secretWatch patterns reads projects /a agents snapshots maxFileMB __proto__ constructor'.split(' '),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, fc.jsonValue({ maxDepth: 1 }), fc.dictionary(key, tie('tree'))),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, tree), (value) => {
      box.writeHome({ [FILE]: value });
      const { secretWatch, snapshots } = loadSettings();
      expect(secretWatch.patterns.every((pattern) => typeof pattern === 'string')).toBe(true);
      expect(['allow', 'ask', 'deny']).toContain(secretWatch.reads);
      expect(snapshots.maxFileMB).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 200 },
  );
});
