// No value in anything that tori stores or prints, snapshots aside.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { startPuppet } from '../support/puppet.ts';
import { sandbox } from '../support/sandbox.ts';

const [FROM_FILE, FROM_VARIABLE] = ['plum-tree-77', 'pear-wood-88'];

test('a value that a worker without hooks prints is marked, and not stored', async () => {
  const box = sandbox({ files: { '.gitignore': '.env\n', '.env': `API_TOKEN=${FROM_FILE}\n` } });
  await box.tori(['spawn', '--background', 'cat', '.env'], { reject: true });
  const claims = async () => (await box.json('review')).turns[0].secrets.map(({ claim }) => claim);
  await vi.waitFor(async () => expect(await claims()).toContain('shown'), { timeout: 30_000, interval: 200 });
  const workers = `${box.home}/.local/state/tori/workers`;
  const [id] = fs.readdirSync(workers);
  await vi.waitFor(() => expect(JSON.parse(box.read(`${workers}/${id}/worker.json`)).end).toBeDefined(), 30_000);
  expect(box.read(`${workers}/${id}/output.log`)).toContain('API_TOKEN=[redacted]');
});

test('values stay out of names and diffs, also once the variable is gone', async () => {
  const box = sandbox({
    files: { '.gitignore': '.env\n', '.env': `API_TOKEN=${FROM_FILE}\n`, 'old.js': `was('${FROM_VARIABLE}')\n` },
  });
  const agent = await startPuppet(box, { env: { DEPLOY_TOKEN: FROM_VARIABLE } });
  await agent.prompt('go');
  const file = `${box.project}/${FROM_FILE}.js`;
  await agent.call({ tool: 'write_file', files: [{ action: 'write', path: file }] }, () =>
    box.write({ [file]: 'by the tool\n' }),
  );
  await agent.shell(`mkdir ${FROM_VARIABLE} && cd ${FROM_VARIABLE} && echo in a folder >a.js`);
  await agent.shell(`echo "now('${btoa(`me:${FROM_VARIABLE}`)}')" >old.js; git branch ${FROM_VARIABLE}-work`);
  await agent.shell(`mv ${FROM_FILE}.js ${FROM_FILE}.mjs`);
  await agent.endTurn();
  const { stderr } = await agent.quit();

  const state = `${box.home}/.local/state/tori`;
  const stored = fs
    .readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('/snapshots'))
    .map((entry) => fs.readFileSync(`${entry.parentPath}/${entry.name}`, 'utf8'));
  const [html, json, undo] = await Promise.all(
    [
      ['review', '--format', 'html'],
      ['review', '--json'],
      ['undo', '--dry-run'],
    ].map(async (args) => (await box.tori(args, { reject: true })).stdout),
  );
  for (const text of [stderr, ...stored, html, json, undo]) expect(text).not.toMatch(/plum-tree|pear-wood|cGVhci13/);
  expect(JSON.parse(json).turns[0].changed).toEqual(['[redacted]/a.js', 'old.js', '[redacted].mjs']);
  for (const line of [/by the tool/, /in a folder/, /was\(.{1,6}\[redacted]/, /now\(.{1,6}\[redacted]/])
    expect(html).toMatch(line);
  expect(undo).toContain('branch [redacted]-work');

  await box.tori(['undo', '--yes'], { reject: true });
  expect(box.git('status', '--short')).toBe('');
});
