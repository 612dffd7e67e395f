import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readLogs } from '../../lib/snapshots/log.ts';
import { snapshotFinder } from '../../lib/snapshots/find.ts';
import { Store } from '../../lib/snapshots/store.ts';
import { birthsOf, noticeMove, pathsOf } from '../../lib/stored/places.ts';
import { startSession } from '../snapshots/support.ts';
import { startPuppet } from '../support/puppet.ts';
import { sandbox } from '../support/sandbox.ts';

/** The sandbox, as seen from where its project is after the move. */
function moved(box, name) {
  const project = `${box.root}/${name}`;
  fs.renameSync(box.project, project);
  const run = (file, args, options) => box.run(file, args, { cwd: project, ...options });
  const tori = (args, options) => box.tori(args, { cwd: project, ...options });
  const json = async (...args) => JSON.parse((await tori([...args, '--json'])).stdout);
  return { ...box, project, run, tori, json, read: (file) => fs.readFileSync(`${project}/${file}`, 'utf8') };
}

test('sessions, snapshots and undo go with a project through two moves, and trust does not', async () => {
  const box = sandbox({ files: { a: 'a', é: 'é' } });
  await box.tori(['trust', '--yes']);
  const first = await startPuppet(box);
  onTestFinished(first.quit);
  await first.prompt('One');
  await first.call({ tool: 'edit_file', files: [{ action: 'edit', path: `${box.project}/é` }] }, () =>
    box.write({ é: 'changed' }),
  );
  await first.endTurn();
  const middle = moved(box, 'nouveau "café"');
  expect((await first.shell('rm a')).message).toMatch(/been moved/);
  const [{ id }] = await middle.json('sessions');
  expect((await first.quit()).stderr).toContain('tori review');

  const second = await startPuppet(middle);
  onTestFinished(second.quit);
  await second.prompt('Two');
  await second.shell('rm a');
  await second.endTurn();
  await second.quit();

  const last = moved(middle, 'last');
  // Another project takes the first path, and inherits nothing.
  fs.mkdirSync(box.project);
  expect(await last.json('review')).toMatchObject({
    session: { id, project: last.project, trusted: false },
    turns: [{ blindEdits: ['é'] }, { prompt: 'Two' }],
  });
  expect([await box.json('sessions'), (await box.tori(['undo', '--yes'])).stderr]).toEqual([
    [],
    expect.stringMatching(/No snapshots/),
  ]);
  await last.tori(['undo', '--yes']);
  expect([last.read('a'), last.read('é')]).toEqual(['a', 'changed']);
  await last.tori(['undo', '--yes', '--turn', '1']);
  expect([last.read('é'), fs.readdirSync(box.project), box.exists(middle.project)]).toEqual(['é', [], false]);
});

test('a copy takes nothing, and the snapshots stay where a session went on in another folder', async () => {
  const box = sandbox({ files: { a: 'a' } });
  const session = startSession(box);
  session.call('cd .. && mv project old && cp -r old project');
  session.turn();
  session.call('rm a');
  session.close();
  await box.tori(['sessions'], { cwd: `${box.root}/old` });
  await box.tori(['undo', '--yes'], { reject: true });
  expect(box.read('a')).toBe('a');
});

test("a move does not lift the project's limits", async () => {
  const box = sandbox();
  startSession(box).close();
  box.writeHome({ '.config/tori/settings.json': { projects: { [box.project]: { agents: ['claude'] } } } });
  const { exitCode, stderr } = await moved(box, 'new').tori(['wrap', '--auto', 'true']);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/was moved from .*project.*Change that path/)]);
});

test('a line lost from a log gives no other snapshot its id', () => {
  const box = sandbox({ files: { a: 'a', b: 'b' } });
  const session = startSession(box);
  const ids = ['rm a', 'rm b', 'true'].map((line) => session.call(line));
  const [{ file }] = readLogs(Store.of(session.project));
  const { roots } = snapshotFinder()(ids[2]);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"number":2,', '\0'));
  expect([snapshotFinder()(ids[1]), snapshotFinder()(ids[2]).roots]).toEqual([undefined, roots]);
});

test('one birth at two paths is no move, but a link left at the old path is', async () => {
  const box = sandbox({ files: { a: 'a' } });
  const [first, twin] = [`${box.project}/a`, `${box.project}/twin`];
  // A hard link stands in for a bind mount, which takes privileges.
  fs.linkSync(first, twin);
  birthsOf([first]);
  await noticeMove(twin, async () => {});
  expect([pathsOf(first), pathsOf(twin)]).toEqual([[first], [twin]]);
  fs.rmSync(first);
  fs.symlinkSync(twin, first);
  await noticeMove(twin, async () => {});
  expect(pathsOf(twin)).toEqual([first, twin]);
});
