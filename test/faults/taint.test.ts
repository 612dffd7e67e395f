// Whatever becomes of a journal, a conversation that was tainted is tainted when it is resumed.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { recall, rememberConversation } from '../../lib/journal/conversations.ts';
import { sessionById } from '../../lib/journal/list.ts';
import { taintFile } from '../../lib/journal/taint.ts';
import { createJournal } from '../../lib/journal/write.ts';
import { untaint } from '../../lib/session/untaint.ts';
import { sandbox } from '../support/sandbox.ts';

const RUN = { type: 'run', trusted: true, unattended: false, auto: true, limits: [] };
const CALL = { type: 'call', id: '1', tool: 'fetch', name: 'f', summary: '', class: 'net', decision: 'allow' };
const FETCH = { ...CALL, reason: '', fetches: 'example.com' };
const TAINT = { type: 'taint', id: '1', source: 'example.com' };
const RESULT = { type: 'result', id: '1', status: 'ok' };
const EXIT = { type: 'exit', code: 0 };

function written(...records) {
  sandbox({ git: false });
  const journal = createJournal({ agent: 'a', project: '/p', projectId: '/p', projectMain: '/p' });
  const append = (record) => journal.append({ at: 1, ...record });
  records.forEach(append);
  rememberConversation('a', 'c', journal.id);
  return { ...sessionById(journal.id), append };
}
const taint = (conversation = 'c') => recall('a', conversation, { id: '/p' })?.taint;

test('with any stretch of the journal cut out or overwritten, or all of it gone', () => {
  const { file } = written(RUN, EXIT, RUN, FETCH, TAINT, RESULT, EXIT);
  const text = fs.readFileSync(file, 'utf8');
  const starts = [...text.matchAll(/^/gm)].map(({ index }) => index);
  const place = fc.oneof(fc.nat(text.length), fc.constantFrom(...starts));
  const property = fc.property(place, place, fc.constantFrom('', '\0\0', 'x', '"'), (one, other, filler) => {
    fs.writeFileSync(file, text.slice(0, Math.min(one, other)) + filler + text.slice(Math.max(one, other)));
    expect(taint()).toBeDefined();
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  fs.rmSync(file);
  expect(taint()).toMatch(/damaged/);
});

test('a damaged line counts also where the taint has no copy, until the person clears it', async () => {
  const session = written(RUN, FETCH, TAINT, RESULT, EXIT);
  fs.rmSync(taintFile(session.id));
  fs.writeFileSync(session.file, fs.readFileSync(session.file, 'utf8').replace('"source":"example.com"', '"source":5'));
  expect([taint(), taint('latest')]).toEqual([expect.stringMatching(/damaged/), expect.stringMatching(/damaged/)]);
  await untaint(session, 'a test');
  expect(taint()).toBeUndefined();
});

test('a fetch whose end was never recorded counts, and one that brought nothing does not', () => {
  const { append } = written(RUN, FETCH);
  expect(taint()).toBe('example.com');
  append({ ...RESULT, status: 'failed' });
  expect(taint()).toBeUndefined();
});

test('a taint that met a full disk is stored once there is room', () => {
  const { append } = written(RUN, FETCH);
  const full = vi.spyOn(fs, 'appendFileSync').mockImplementationOnce(() => {
    throw new Error('ENOSPC');
  });
  expect(() => append(TAINT)).toThrow(/Free some/);
  full.mockRestore();
  append(EXIT);
  expect(taint()).toBe('example.com');
});
