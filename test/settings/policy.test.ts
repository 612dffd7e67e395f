import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../../lib/settings/policy.ts';
import { HAZARD_IDS, HAZARDS } from '../../lib/shell/hazards/index.ts';
import { sandbox } from '../support/sandbox.ts';

const FILE = '.config/tori/policy.yaml';

function policyOf(text, files = {}) {
  return loadPolicy(sandbox({ git: false, files, homeFiles: text === undefined ? {} : { [FILE]: text } }).project);
}

const WHOLE = `policy:
  write: allow # fine here
  rules:
    shell: deny
    mcp__files__*: allow
    mcp__files__delete: deny
  commands:
    git: ask
    /usr/bin/git push: allow
    npm run "my task" *: deny
  hazards:
    git-discard: off
  taint:
    trusted: [https://GitHub.com/acme/app.git, docs.rs]
`;

describe("the user's policy", () => {
  test.each([undefined, '', '# nothing yet\n', 'policy:\n', 'policy:\n  rules:\n'])('has safe defaults: %j', (text) => {
    const policy = policyOf(text);
    expect(policy).toMatchObject({ classes: { read: 'allow', net: 'allow', write: 'ask', exec: 'ask' }, problems: [] });
    expect(policy.damaged).toBeUndefined();
  });

  test.each([
    ['clean', WHOLE],
    ['with a BOM and CRLF', `\ufeff${WHOLE.replaceAll('\n', '\r\n')}`],
    ['with no-break spaces', WHOLE.replaceAll(' ', '\u00a0')],
    ['with CR alone', WHOLE.replaceAll('\n', '\r')],
    ['capitalised', WHOLE.replace(/policy|write|rules|shell|deny|allow|off|taint/g, (word) => word.toUpperCase())],
  ])('is read %s', (_name, text) => {
    const { classes, rules, commands, hazards, trustedSources, problems, damaged } = policyOf(text);
    expect([problems, damaged, classes.write, hazards.get('git-discard')]).toEqual([[], undefined, 'allow', 'allow']);
    const tools = ['shell', 'mcp__files__read', 'MCP__files__delete', 'fetch'];
    expect(tools.map((name) => rules.get(name))).toEqual(['deny', 'allow', 'deny', undefined]);
    expect(commands).toEqual([
      { words: ['npm', 'run', 'my task'], decision: 'deny' },
      { words: ['git', 'push'], decision: 'allow' },
      { words: ['git'], decision: 'ask' },
    ]);
    expect(trustedSources).toEqual(['github.com/acme/app', 'docs.rs']);
  });

  test.each(['alow', 'true', '1', '', 'denied', 'ask!'])('reads the unknown value %j as ask, and says so', (value) => {
    const { classes, problems, damaged } = policyOf(`policy:\n  net: ${value}\n`);
    expect([classes.net, damaged]).toEqual(['ask', undefined]);
    expect(problems).toEqual([expect.stringContaining('policy.yaml:2: policy.net must be allow, ask or deny')]);
  });

  test.each([
    ['policy:\n  rules: [\n', ':3: not valid YAML'],
    ['policy:\n\texec: deny\n', ':2: not valid YAML'],
    ['policy:\n  exec: deny\n  exec: allow\n', ':3: not valid YAML'],
    ['policy:\n  exec: deny\n---\npolicy: {}\n', ':3: not valid YAML (a second document'],
    ['polcy:\n  exec: deny\n', ':1: polcy is not a key. Did you mean "policy"?'],
    ['policy:\n  exce: deny\n', ':2: policy.exce is not a key. Did you mean "exec"?'],
    ['policy:\n  rule:\n    shell: deny\n', 'Did you mean "rules"?'],
    ['policy:\nrules:\n  shell: deny\n', ':2: rules is not read here'],
    ['policy:\n  rules:\n  shell: deny\n', ":3: policy.shell is not a key. A tool's rule belongs under policy.rules"],
    ['policy:\n  rules:\n    - shell: deny\n', ':2: policy.rules must hold'],
    ['policy:\n  rules:\n    shell:deny\n', ':2: policy.rules must hold'],
    ['policy:\n  rules:\n    deny: [shell]\n', ':3: policy.rules.deny must be written as'],
    ['policy:\n  rules:\n    git push: deny\n', 'belongs under policy.commands'],
    ['policy:\n  rules:\n    Bash(rm:*): deny\n', 'belongs under policy.commands'],
    ['policy:\n  commands:\n    curl | sh: deny\n', 'leading words of one command'],
    ['policy:\n  commands:\n    git:\n      push: deny\n', ':3: policy.commands.git must be written as'],
    ['policy:\n  deny:\n    - rm\n', ':2: policy.deny is not a key'],
    ['policy:\n  exec:\n    rm: deny\n', ':2: policy.exec must be'],
    ['policy: &a\n  rules: *a\n', 'policy.rules.rules'],
    ['- deny\n', ':1: The file must hold keys'],
    ['\0p\0o\0l', ':1: is not UTF-8'],
  ])('closes the gate rather than lose a rule: %j', (text, message) => {
    const { damaged, classes } = policyOf(text);
    expect(damaged).toContain(message);
    expect(Object.values(classes)).not.toContain('allow');
  });

  test('only warns of a slip that loses nothing but an allow', () => {
    const { problems, damaged, rules } = policyOf('policy:\n  wirte: allow\n  rules:\n    shel: allow\n');
    expect([damaged, rules.get('shell')]).toEqual([undefined, undefined]);
    expect(problems).toEqual([expect.stringContaining('"write"?'), expect.stringContaining('"shell"?')]);
  });

  test('checks the names of hazards, and loosens none by a slip', () => {
    const [denied, locked] = ['deny', 'locked'].map((severity) =>
      HAZARD_IDS.find((id) => HAZARDS[id].severity === severity),
    );
    const policy = policyOf(`policy:\n  hazards:\n    git-discrad: off\n    ${denied}: of\n    ${locked}: off\n`);
    expect([policy.damaged, ...policy.hazards]).toEqual([undefined, [denied, 'deny']]);
    expect(policy.problems.join('\n')).toMatch(/Did you mean "git-discard".*\n.*read as deny.*\n.*always denied/);
    expect(policyOf('policy:\n  hazards:\n    git-discrad: deny\n').damaged).toContain('Did you mean "git-discard"?');
  });

  test('keeps its deny rules and none of its allows while damaged', () => {
    const { rules, commands, hazards } = policyOf(`${WHOLE}  comands:\n    rm: deny\n`);
    expect([...rules.values(), ...commands.map((rule) => rule.decision), ...hazards.values()].sort()).toEqual([
      'ask',
      'deny',
      'deny',
      'deny',
    ]);
  });

  test('is not silently absent when it is misnamed, or a dead link', () => {
    const box = sandbox({ git: false, homeFiles: { '.config/tori/policy.yml': WHOLE } });
    expect(loadPolicy(box.project).damaged).toContain('Rename it to policy.yaml');
    fs.symlinkSync('gone', `${box.home}/${FILE}`);
    expect(loadPolicy(box.project).damaged).toContain('a link to a file that does not exist');
  });

  test('follows every change at once', () => {
    const box = sandbox({ git: false });
    for (const decision of ['deny ', 'allow', 'ask  ', 'allow']) {
      box.writeHome({ [FILE]: `policy:\n  exec: ${decision}\n` });
      expect(loadPolicy(box.project).classes.exec).toBe(decision.trim());
    }
  });

  test('never silently loses a rule to one slip of the keyboard', () => {
    const box = sandbox({ git: false });
    const text = 'policy:\n  net: deny\n  rules:\n    shell: deny\n';
    const key = fc.constantFrom('', ' ', '\t', '\n', ':', '-', 'x', '"', '[', '.');
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(1), key, (at, removed, typed) => {
        const slipped = text.slice(0, at) + typed + text.slice(at + removed);
        box.writeHome({ [FILE]: slipped });
        const { damaged, classes, rules, problems } = loadPolicy(box.project);
        const kept = (decision) => decision === 'deny' || (decision === 'ask' && problems.length > 0);
        expect(damaged !== undefined || (kept(classes.net) && kept(rules.get('shell'))), slipped).toBe(true);
      }),
      { seed: 1, numRuns: 1500 },
    );
  });
});

describe("a repository's policy", () => {
  test('only tightens', () => {
    const policy = {
      net: 'deny',
      exec: 'allow',
      rules: { shell: 'allow', fetch: 'ask' },
      commands: { 'git push': 'allow', 'make deploy': 'deny' },
      hazards: { 'git-discard': 'off' },
      taint: { trusted: ['example.com'] },
    };
    const { tightened, problems, ...own } = policyOf(undefined, { '.tori/settings.json': { policy } });
    expect(tightened.classes).toEqual({ net: 'deny' });
    expect([...tightened.rules, ...tightened.hazards]).toEqual([['fetch', 'ask']]);
    expect(tightened.commands).toEqual([{ words: ['make', 'deploy'], decision: 'deny' }]);
    expect(problems).toEqual([expect.stringContaining('can only tighten')]);
    expect(policyOf(undefined)).toMatchObject(own);
  });

  test.each([
    ['is not a regular file', (file) => execFileSync('mkfifo', [file])],
    ['is not a regular file', (file) => fs.mkdirSync(file)],
    ['is a link that leads out', (file) => fs.symlinkSync('../../home/.gitconfig', file)],
    ['cannot be read', (file) => fs.symlinkSync('settings.json', file)],
    ['is larger than', (file) => (fs.writeFileSync(file, ''), fs.truncateSync(file, 2 ** 33))],
    ['cannot be read', (file) => fs.writeFileSync(file, '['.repeat(200_000))],
    ['"policy" is given twice', (file) => fs.writeFileSync(file, '{"policy": {"exec": "deny"}, "policy": {}}')],
  ])('closes the gate when it %s', (message, make) => {
    const box = sandbox({ git: false, files: { '.tori/README': '' } });
    make(`${box.project}/.tori/settings.json`);
    expect(loadPolicy(box.project).damaged).toContain(message);
  });
});
