import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { rememberConversation, sessionOfConversation } from '../../lib/journal/conversations.ts';
import { findSession, journalFile, listSessions } from '../../lib/journal/list.ts';
import { followJournal, readJournal } from '../../lib/journal/read.ts';
import { createJournal, reopenJournal, startJournal } from '../../lib/journal/write.ts';
import { sandbox } from '../support/sandbox.ts';

const header = (name = 'one') => ({ agent: 'scripted', project: `/${name}`, projectId: name, projectMain: `/${name}` });
const ONE = { id: 'one', root: '/one' };
const note = (text) => ({ type: 'note', at: 1, text });
const notesOf = (session) => readJournal(session).flatMap((record) => record.text ?? []);

function written(texts, { name = 'one', id = undefined } = {}) {
  const journal = id
    ? startJournal(journalFile(name, id), { ...header(name), id, at: 1 })
    : createJournal(header(name));
  for (const text of texts) journal.append(note(text));
  journal.close();
  return findSession(journal.id, ONE);
}

test('records come back as written, from a private file', () => {
  sandbox();
  const session = written(['a\nb', 'é\u2028']);
  expect(readJournal(session)).toMatchObject([
    { type: 'session', version: 1, id: session.id },
    note('a\nb'),
    note('é\u2028'),
  ]);
  expect([session.file, path.dirname(session.file)].map((file) => fs.statSync(file).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);
});

test('a journal cut at any byte loses only that line, and takes more after it', () => {
  sandbox();
  const property = fc.property(fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 }), fc.nat(), (texts, cut) => {
    const session = written(texts);
    const lastLine = Buffer.byteLength(JSON.stringify(note(texts.at(-1))));
    fs.truncateSync(session.file, fs.statSync(session.file).size - 2 - (cut % lastLine));
    expect(notesOf(session)).toEqual(texts.slice(0, -1));
    const journal = reopenJournal(session);
    journal.append(note('after'));
    journal.close();
    expect(notesOf(session)).toEqual([...texts.slice(0, -1), 'after']);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('every record whose append returned survives kill -9', async () => {
  const box = sandbox();
  const program = `
    import { writeSync } from 'node:fs';
    import { createJournal } from ${JSON.stringify(path.join(import.meta.dirname, '../../lib/journal/write.ts'))};
    const journal = createJournal(${JSON.stringify(header())});
    for (let n = 0; ; n++) { journal.append({ type: 'note', at: 1, text: String(n) }); if (n === 500) writeSync(1, 'now'); }`;
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', program], { env: box.env });
  await once(child.stdout, 'data');
  child.kill('SIGKILL');
  await once(child, 'exit');
  const notes = notesOf(findSession(undefined, ONE));
  expect(notes.length).toBeGreaterThan(500);
  expect(notes.every((text, index) => text === String(index))).toBe(true);
});

test('a full disk is an error that says what to do, and its torn line spoils nothing', () => {
  sandbox();
  const journal = createJournal(header());
  const full = vi.spyOn(fs, 'appendFileSync').mockImplementationOnce((descriptor, line) => {
    fs.writeSync(descriptor, line.slice(0, 9));
    throw new Error('ENOSPC: no space left on device');
  });
  expect(() => journal.append(note('lost'))).toThrow(/no space left.*Free some disk space/);
  full.mockRestore();
  journal.append(note('kept'));
  journal.close();
  expect(notesOf(findSession(journal.id, ONE))).toEqual(['kept']);
});

test('following gives each record once, and waits for the end of a line', () => {
  sandbox();
  const session = written(['a']);
  const next = followJournal(session);
  expect(next()).toHaveLength(2);
  const line = `{"type":"x"}\n${JSON.stringify(note('b'))}\n`;
  fs.appendFileSync(session.file, line.slice(0, 20));
  expect(next()).toEqual([]);
  fs.appendFileSync(session.file, line.slice(20));
  expect(next()).toEqual([note('b')]);
});

test('a newer format is neither read nor written to', () => {
  sandbox();
  const session = written([]);
  fs.writeFileSync(session.file, fs.readFileSync(session.file, 'utf8').replace('"version":1', '"version":2'));
  expect(() => readJournal(session)).toThrow(/newer tori.*Update/);
  expect(() => reopenJournal(session)).toThrow(/newer tori/);
});

test('sessions are listed newest first, and found by the start of an id from anywhere', () => {
  sandbox();
  expect(() => findSession(undefined, ONE)).toThrow(/No sessions in \/one yet/);
  const sessions = [written([], { id: 'aa1' }), written([], { id: 'aa2' }), written([], { id: 'bb1', name: 'two' })];
  [20, 10, 30].forEach((time, index) => fs.utimesSync(sessions[index].file, time, time));
  expect(listSessions(ONE).map(({ id }) => id)).toEqual(['aa1', 'aa2']);
  expect(listSessions().map(({ id }) => id)).toEqual(['bb1', 'aa1', 'aa2']);
  expect([findSession(undefined, ONE).id, findSession('B', ONE).id]).toEqual(['aa1', 'bb1']);
  expect(() => findSession('aa', ONE)).toThrow(/2 sessions start with "aa"/);
  expect(() => findSession('../x', ONE)).toThrow(/No session has the id/);
});

test('a conversation leads to its session for as long as that exists', () => {
  sandbox();
  const session = written([]);
  rememberConversation('scripted', '../odd/id', session.id);
  expect(sessionOfConversation('scripted', '../odd/id')).toEqual(session);
  expect(sessionOfConversation('other', '../odd/id')).toBeUndefined();
  fs.rmSync(session.file);
  expect(sessionOfConversation('scripted', '../odd/id')).toBeUndefined();
});
