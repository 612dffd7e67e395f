import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { requireManagedHooks } from '../../lib/agents/claude/managed.ts';
import { ADAPTERS } from '../../lib/agents/index.ts';
import { sandbox, TORI, writeFiles } from '../support/sandbox.ts';

const named = (checks, name) => checks.find((check) => check.name === name);
const printing = (text) => `#!/bin/sh\necho '${text}'\n`;

/** A sandbox whose PATH holds only ~/bin and the programs that tori needs, so no agent of this machine's is found. */
function doctorBox(options = {}) {
  const box = sandbox({ git: false, ...options });
  const bin = path.join(box.home, 'bin');
  fs.mkdirSync(bin, { recursive: true });
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  fs.symlinkSync('/usr/bin/git', path.join(bin, 'git'));
  box.env.PATH = bin;
  const doctor = async (tori = TORI) => {
    const { stdout, exitCode } = await box.run(tori, ['doctor', '--json']);
    return { ...JSON.parse(stdout), exitCode };
  };
  return { ...box, doctor };
}

test("a sound machine has no fault, and doctor leaves nothing behind and runs nothing of the folder's", async () => {
  const marker = '#!/bin/sh\n: >"$HOME/ran"\n';
  const box = doctorBox({
    files: { 'bin/codex': marker, 'bin/git': marker, 'bin/bwrap': marker, pi: marker },
    homeFiles: { 'bin/claude': `#!/bin/sh\n[ -e pi ] && : >"$HOME/ran"\necho '99.0.0 (Claude Code)'\n` },
  });
  box.env.PATH = `${box.project}/bin:.:${box.env.PATH}`;
  const { stdout, exitCode } = await box.tori(['doctor']);
  expect(stdout).toMatch(/ok +hook script +A harmless call passed, a forbidden one was denied/);
  expect(stdout).toMatch(/ok +plugin client/);
  expect(stdout).toMatch(/ok +terminal/);
  expect(stdout).toMatch(/Claude Code\n +ok +program +99\.0\.0.*newer than the tested/);
  expect(stdout).toContain(ADAPTERS[0].support.limits[0]);
  expect(stdout).toMatch(/Not on PATH.*Codex.*pi\.\n\nNo fault found\.$/);
  expect(exitCode).toBe(0);
  expect(fs.readdirSync(box.home).sort()).toEqual(['.gitconfig', 'bin']);
  expect(fs.readdirSync(box.temp)).toEqual([]);
});

test('each damaged file, and each setting that drops the hooks, is a fault with a way to mend it', async () => {
  const box = doctorBox({
    env: { CLAUDE_CODE_SIMPLE: '1' },
    files: { '.opencode/plugin/x.js': '' },
    homeFiles: {
      '.config/tori/policy.yaml': 'policy: [',
      '.config/tori/trusted.json': '{',
      '.local/state/tori/audit.log': 'not a line of the chain\n',
      '.gemini/settings.json': { hooksConfig: { enabled: false } },
      '.copilot/settings.json': { disableAllHooks: true },
      'bin/claude': printing('1.0.0'),
      'bin/gemini': printing('1.0.0'),
      'bin/copilot': printing('1.0.0'),
      'bin/opencode': printing('1.0.0'),
      'bin/pi': '#!/bin/sh\necho broken >&2; exit 1\n',
    },
  });
  fs.chmodSync(path.join(box.home, '.local/state/tori'), 0o755);
  const report = await box.doctor();
  const ofAgent = (agent, name) => named(named(report.agents, agent).checks, name);
  const faults = [
    [named(report.files, 'policy'), 'policy.yaml'],
    [named(report.files, 'trust'), 'trusted.json'],
    [named(report.files, 'state folder'), 'Other users'],
    [named(report.files, 'audit log'), 'line 1'],
    [ofAgent('claude', 'settings'), 'CLAUDE_CODE_SIMPLE'],
    [ofAgent('gemini', 'settings'), 'hooksConfig.enabled in ~/.gemini/settings.json'],
    [ofAgent('copilot', 'settings'), 'disableAllHooks in ~/.copilot/settings.json'],
    [ofAgent('pi', 'program'), 'broken'],
  ];
  for (const [check, words] of faults)
    expect(check).toMatchObject({ status: 'fault', detail: expect.stringContaining(words), mend: expect.any(String) });
  expect(report).toMatchObject({ ok: false, faults: faults.length, exitCode: 1 });
  expect(ofAgent('claude', 'program')).toMatchObject({ status: 'limit', mend: 'Update Claude Code.' });
  expect(ofAgent('opencode', 'settings')).toMatchObject({ status: 'limit', detail: expect.stringContaining('x.js') });
});

test.each([
  ['answers nothing', () => 'exit 0', 'harmless call'],
  ['allows everything', () => `echo '{"decision":"allow"}'`, "changes tori's policy"],
  ['fails open', (script) => script.replace('code=${3:-2}', 'code=0'), 'after tori was killed'],
])('the canary catches a hook script that %s', async (_, damage, words) => {
  const box = doctorBox();
  const [installed, copy] = [path.join(fs.realpathSync(TORI), '../..'), path.join(box.root, 'copy')];
  for (const name of ['dist', 'hooks', 'package.json'])
    fs.cpSync(path.join(installed, name), path.join(copy, name), { recursive: true });
  fs.symlinkSync(path.join(import.meta.dirname, '../../node_modules'), path.join(copy, 'node_modules'));
  const script = path.join(copy, 'hooks/relay.sh');
  fs.writeFileSync(script, damage(fs.readFileSync(script, 'utf8')));
  expect(await box.doctor(path.join(copy, 'dist/tori.cjs'))).toMatchObject({
    exitCode: 1,
    hookPath: [{ status: 'fault', detail: expect.stringContaining(words) }, { status: 'ok' }],
  });
});

test("an organisation's settings that forbid other hooks are named, and the last drop-in wins", () => {
  const { temp } = sandbox({ git: false });
  writeFiles(temp, { 'managed-settings.json': { allowManagedHooksOnly: true } });
  expect(() => requireManagedHooks(temp)).toThrow(/allowManagedHooksOnly in .*managed-settings\.json/);
  writeFiles(temp, { 'managed-settings.d/10-hooks.json': { allowManagedHooksOnly: false } });
  expect(() => requireManagedHooks(temp)).not.toThrow();
});
