import fs from 'node:fs';
import { expect, test } from 'vitest';
import { turnDiff } from '../../lib/snapshots/diff.ts';
import { Store } from '../../lib/snapshots/store.ts';
import { sandbox } from '../support/sandbox.ts';
import { startSession } from './support.ts';

function diffOf(box, { records }) {
  return Object.fromEntries(
    turnDiff(records, records).map(({ path, change, hunks, omitted }) => [
      path.slice(box.project.length + 1),
      [change, ...(omitted ? [omitted] : hunks.flatMap(({ lines }) => lines))],
    ]),
  );
}

test("a turn's calls add up to one diff, without the person's edits", () => {
  const box = sandbox({ files: { a: '1\n', shared: '1\n', gone: 'x\n', back: '1\n', run: '' } });
  const session = startSession(box);
  session.call('echo 2 | tee a shared back temporary; chmod +x run');
  box.write({ shared: 'person\n', other: 'person\n' });
  session.call(
    `echo 3 | tee a shared; echo 1 > back; rm gone temporary; ln -s a link; printf 'a\\0' > binary; seq 300000 > long`,
  );
  expect(diffOf(box, session)).toEqual({
    a: ['modified', '-1', '+3'],
    binary: ['added', 'binary'],
    gone: ['deleted', '-x'],
    link: ['added', '+a link to a'],
    long: ['added', 'too-large'],
    run: ['modified'],
    shared: ['modified', '-1', '+2', '-person', '+3'],
  });
  expect(turnDiff(session.records, session.records).find(({ mode }) => mode).mode).toEqual({
    before: 0o644,
    after: 0o755,
  });
  fs.rmSync(Store.of(session.project).folder, { recursive: true });
  expect(diffOf(box, session).a).toEqual(['modified', 'pruned']);
});

test('no diff shows a secret, even once its file is gone', () => {
  const box = sandbox({ files: { 'api/.env': 'DB_PASSWORD=plum-kettle-4821\n' } });
  const session = startSession(box);
  session.call(`echo 'connect("plum-kettle-4821")' > db.js; mv api/.env notes.txt
    echo '//registry.example.invalid/:_authToken=fig-ladder-9917' > .npmrc`);
  expect(diffOf(box, session)).toEqual({
    '.npmrc': ['added', 'secret'],
    'api/.env': ['deleted', 'secret'],
    'db.js': ['added', '+connect("[redacted]")'],
    'notes.txt': ['added', 'secret'],
  });
});
