// What the manual shows tori printing or storing is made again here, and compared. Ids, dates and paths may differ.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../protocol/support.ts';
import { startPuppet } from '../support/puppet.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { workersBox } from '../workers/support.ts';
import { BLOCKS } from './pages.ts';
import { SHOP, workInShop } from './shop.ts';

const shown = (page, words) => BLOCKS.find((block) => block.page === page && block.body.includes(words)).body;
/** A console block without its command. */
const printed = (page, command) => shown(page, `$ ${command}\n`).split('\n').slice(1).join('\n');

const VARYING = [
  [/\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:[\d.]+Z)?|\b\d\d?:\d\d(:\d\d)?\b/g, 'TIME'],
  [/\b[\da-f]{7,16}(-\d+)?\b|(?<=v1:)…/g, 'ID'],
  [/~\/shop|~\/src\/app|\/home\/u\/(shop|src\/app)|…?(\/[\w.-]+)*\/tori-test-\w+\/project/g, 'PROJECT'],
  [/ +TIME$/gm, ' TIME'],
  [/─+/g, '─'],
  [/ +$/gm, ''],
];
const alike = (text) => VARYING.reduce((result, [pattern, word]) => result.replace(pattern, word), text).trim();

/** A matcher for JSON that has each field of the example, with a value of the same type. */
function shapeOf(example) {
  if (Array.isArray(example)) return expect.arrayContaining(example.map(shapeOf));
  if (example === null) return null;
  if (typeof example !== 'object') return expect.any(example.constructor);
  return expect.objectContaining(
    Object.fromEntries(Object.entries(example).map(([key, value]) => [key, shapeOf(value)])),
  );
}

/** All that a command shows on a terminal when its question is answered with yes. */
async function agreeing(box, ...args) {
  const screen = openScreen(box, TORI, args, { cols: 160 });
  await screen.waitFor('[y/N]');
  screen.type('y\r');
  await screen.exited;
  return screen.text();
}

test("the review's screen and JSON, and the audit log", async () => {
  const box = await workersBox({ files: SHOP });
  await workInShop(box);
  const picture = shown('README.md', '╭─ Turns');
  expect(shown('docs/review.md', '╭─ Turns')).toBe(picture);
  const screen = openScreen(box, TORI, ['review'], { cols: 80, rows: picture.split('\n').length });
  await expect.poll(() => alike(screen.text()), { timeout: 30_000 }).toBe(alike(picture));

  expect(await box.json('review')).toEqual(shapeOf(JSON.parse(shown('docs/marks.md', '"turns"'))));
  const log = alike(box.read(`${box.state}/audit.log`)).split('\n');
  const line = alike(printed('docs/gate.md', 'tail -F ~/.local/state/tori/audit.log'));
  expect(log).toContain(line.replace('claude', 'demo'));
});

test('tori explain', async () => {
  const { stdout } = await (await workersBox()).tori(['explain', '--auto', 'npm test && git push']);
  expect(stdout).toBe(printed('docs/gate.md', "tori explain --auto 'npm test && git push'"));
});

test('tori scan, tori trust and what it stores', async () => {
  const box = await workersBox({
    trusted: false,
    files: { 'package.json': { scripts: { postinstall: 'node setup.js' } } },
  });
  expect(alike(JSON.stringify(await box.json('scan')))).toBe(
    alike(JSON.stringify(JSON.parse(shown('docs/trust.md', '"findings"')))),
  );

  box.write({ '.mcp.json': { mcpServers: { db: { command: 'node', args: ['tools/db.js'] } } } });
  box.git('config', 'core.fsmonitor', './watch.sh');
  expect(alike(await agreeing(box, 'trust'))).toBe(alike(printed('docs/trust.md', 'tori trust')));
  const stored = shown('docs/trust.md', '"fingerprint"').replaceAll('/home/u/src/app', box.project);
  expect(JSON.parse(box.read(`${box.home}/.config/tori/trusted.json`))).toEqual(shapeOf(JSON.parse(stored)));
});

test('an accepted proposal', async () => {
  const box = await workersBox({ files: { '.tori/project.json': { setup: 'true' } } });
  await agreeing(box, 'proposals', '--accept');
  const stored = shown('docs/projects.md', '"sha256"')
    .replace('<git common directory>', `${box.project}/.git`)
    .replace('<worktree>', box.project);
  expect(JSON.parse(box.read(`${box.home}/.config/tori/proposals.json`))).toEqual(shapeOf(JSON.parse(stored)));
});

test('tori undo', async () => {
  const assets = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`assets/${index}.png`, '']));
  const box = await workersBox({ files: { ...SHOP, ...assets, 'web/app.ts': 'one\n', 'README.md': 'one\n' } });
  box.git('branch', 'topic');
  box.write({ 'web/app.ts': 'cached\n' });
  box.git('stash', '-qm', 'try a cache');
  const agent = await startPuppet(box);
  await agent.prompt('Look around');
  await agent.prompt('Tidy up');
  await agent.shell(
    'git branch -D topic; git stash drop; rm -r assets .env; echo two | tee web/app.ts README.md notes.tmp; git add web',
  );
  await agent.endTurn();
  await agent.quit();
  fs.appendFileSync(`${box.project}/README.md`, 'mine\n');
  expect(alike(await agreeing(box, 'undo'))).toBe(alike(printed('docs/undo.md', 'tori undo')));
});

test("tori's prompt", async () => {
  const box = await workersBox();
  const agent = box.agent('git push --force origin main');
  const screen = openScreen(box, TORI, ['wrap', '--auto', agent], { cols: 80 });
  await expect
    .poll(() => alike(screen.text()), { timeout: 30_000 })
    .toContain(alike(shown('docs/terminal.md', 'Allow once')).replace('shell', 'run'));
});

test('the protocol', async () => {
  const box = await project();
  const session = await box.worker();
  await session.tool('Write', { file_path: `${box.project}/a.js`, content: '' });
  const { result } = await session.call('session.turn');
  expect(alike(JSON.stringify(result))).toBe(alike(JSON.stringify(JSON.parse(shown('docs/protocol.md', 'taintedBy')))));

  const [request, answer, refusal] = shown('docs/protocol.md', '→')
    .split('\n')
    .map((line) => JSON.parse(line.slice(2)));
  expect(await session.call(request.method, request.params)).toEqual(shapeOf(answer));
  expect(await session.call(request.method, request.params, { token: request.token })).toEqual(shapeOf(refusal));

  await session.call('session.snapshot');
  const log = alike((await box.tori(['audit'])).stdout).split('\n');
  expect(log).toContain(alike(shown('docs/protocol.md', 'Called by session')));
});

test('tori doctor --json', async () => {
  const box = await workersBox({ homeFiles: { 'bin/claude': '#!/bin/sh\necho 2.1.0\n' } });
  fs.mkdirSync(box.state, { recursive: true });
  fs.chmodSync(box.state, 0o755);
  const { stdout } = await box.tori(['doctor', '--json'], { env: { PATH: `${box.home}/bin:${box.env.PATH}` } });
  expect(JSON.parse(stdout)).toEqual(shapeOf(JSON.parse(shown('docs/doctor.md', '"faults"'))));
});
