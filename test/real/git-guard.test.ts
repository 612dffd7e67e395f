import { expect, test } from 'vitest';
import { tripwire } from '../git/support.ts';
import { bash, claudeBox } from './support/claude-run.ts';

test("neither Claude's own git calls nor its commands run an untrusted repository's programs", async () => {
  const box = await claudeBox(() => ({ go: [bash('git status && git commit -am two')] }), {
    trusted: false,
    files: { a: 'one', '.gitattributes': '* filter=x' },
  });
  const wire = tripwire(box);
  box.write({ a: 'two', '.git/hooks/pre-commit': wire.script });
  for (const key of ['core.fsmonitor', 'filter.x.clean']) box.git('config', key, wire.file);
  await box.headless('[script:go]');
  expect([box.git('log', '-1', '--format=%s'), wire.fired()]).toEqual(['two\n', false]);
  box.git('status');
  expect(wire.fired()).toBe(true);
});

test('a script that Claude runs commits, and cannot push unasked', async () => {
  const box = await claudeBox(() => ({ go: [bash('./release.sh')] }), {
    files: { 'release.sh': '#!/bin/sh\ngit commit --allow-empty -m release && git push origin main 2>said\n' },
  });
  box.git('init', '-q', '--bare', '../origin.git');
  box.git('remote', 'add', 'origin', '../origin.git');
  await box.headless('[script:go]');
  expect(box.read('said')).toMatch(/^tori: /);
  expect(box.git('ls-remote', 'origin')).toBe('');
});
