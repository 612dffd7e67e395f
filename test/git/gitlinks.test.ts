import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gitlinksOf } from '../../lib/git/gitlinks.ts';
import { sandbox } from '../support/sandbox.ts';

const LINKS = ['a/b', 'a/bc é', `${'long/'.repeat(40)}x`, 'z'];

function indexed(format = 'sha1') {
  const box = sandbox({ git: false, files: { 'a/a': '', 'a/bb': '', later: '', y: '' } });
  box.git('init', '-q', `--object-format=${format}`);
  box.git('add', 'a', 'y');
  box.git('add', '-N', 'later');
  const hash = '1'.repeat(format === 'sha1' ? 40 : 64);
  for (const link of LINKS) box.git('update-index', '--add', '--cacheinfo', `160000,${hash},${link}`);
  return box;
}

test.for([
  ['sha1', '--index-version=3'],
  ['sha1', '--index-version=4'],
  ['sha1', '--split-index'],
  ['sha256', '--index-version=4'],
])('nested repositories are found in a %s index after %s', ([format, option]) => {
  const box = indexed(format);
  box.git('update-index', option);
  expect(gitlinksOf(`${box.project}/.git`)).toEqual(LINKS);
});

test('a damaged index throws nothing', () => {
  const box = indexed();
  box.git('update-index', '--index-version=4');
  const file = `${box.project}/.git/index`;
  const whole = fs.readFileSync(file);
  const place = fc.nat(whole.length - 1);
  fc.assert(
    fc.property(place, fc.array(fc.tuple(place, fc.nat(255))), (cut, changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, byte] of changes) bytes[at] = byte;
      fs.writeFileSync(file, bytes.subarray(0, whole.length - cut));
      expect(gitlinksOf(`${box.project}/.git`)).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 300 },
  );
});
