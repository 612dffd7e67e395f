// The table in docs/protocol.md is made here. After changing lib/protocol/methods.ts, run this with -u.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { QUIET_MS } from '../../lib/protocol/attribute.ts';
import { callMethod } from '../../lib/protocol/call.ts';
import { ROLES } from '../../lib/protocol/caller.ts';
import { jsonSchemaOf } from '../../lib/protocol/json-schema.ts';
import { METHODS, methodsFor } from '../../lib/protocol/methods.ts';
import { sandbox } from '../support/sandbox.ts';

const DOCS = path.join(import.meta.dirname, '../../docs/protocol.md');
const namesFor = (role) => methodsFor(role).map(([name]) => name);

test('the docs list every method as the table has it', async () => {
  const rows = Object.entries(METHODS).map(([name, { summary, roles, params, socket, tool }]) => {
    const { properties, required } = jsonSchemaOf(params ?? {});
    const names = Object.keys(properties).map((key) => `\`${key}${required.includes(key) ? '' : '?'}\``);
    const ways = [
      socket && 'socket',
      tool && `tool \`${tool}\``,
      roles.includes('device') && 'commands, remote',
    ].filter(Boolean);
    return `| \`${name}\` | ${summary} | ${names.join(' ')} | ${roles.join(', ')} | ${ways.join(', ') || 'commands only'} |\n`;
  });
  const table = /(\| Method \| Does .*\n.*\n)(\|.*\n)*/;
  const page = fs.readFileSync(DOCS, 'utf8');
  expect(page).toMatch(table);
  await expect(page.replace(table, (_, head) => head + rows.join(''))).toMatchFileSnapshot(DOCS);
});

test('an agent has only spawning and steering over a worker, and a device has only the inbox', () => {
  const reads = ['session.list', 'inbox.list', 'inbox.show'];
  const own = ['session.role', 'session.turn', 'session.explain', 'session.snapshot'];
  expect(namesFor('worker')).toEqual([...own, 'approval.request', 'approval.wait', 'approval.spend', ...reads]);
  expect(namesFor('agent').filter((name) => !name.startsWith('worker.'))).toEqual(namesFor('worker'));
  expect(namesFor('device')).toEqual([...reads, 'inbox.answer']);
});

test('every method refuses every role that it does not name, before it looks at parameters', async () => {
  sandbox();
  for (const [name, { roles, params }] of Object.entries(METHODS)) {
    for (const role of Object.keys(ROLES)) {
      const code = params && roles.includes(role) ? 'invalid' : 'forbidden';
      await expect(callMethod({ role, name: 'phone' }, name, 'none'), `${name} ${role}`).rejects.toMatchObject({
        code,
      });
    }
  }
});

test.each([
  [{}, '"id" is missing'],
  [{ id: 5, choice: 'deny' }, '"id" must be string'],
  [{ id: '', choice: 'deny' }, '"id" must not be empty'],
  [{ id: 'a', choice: 'yes' }, '"choice" must be ("allow" | "deny"'],
  [{ id: 'a', choice: 'deny', why: '' }, 'there is no parameter "why"'],
  [null, 'must be an object'],
])('bad parameters are named: %j', async (params, message) => {
  sandbox();
  await expect(callMethod({ role: 'person' }, 'inbox.answer', params)).rejects.toThrow(message);
});

test('polling is counted into one line', async () => {
  const box = sandbox();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const poll = () => callMethod({ role: 'device', name: 'tablet' }, 'inbox.list');
  for (let count = 0; count < 50; count++) await poll();
  vi.advanceTimersByTime(QUIET_MS.polled);
  await poll();
  expect(box.read(`${box.home}/.local/state/tori/audit.log`).trim().split('\n')).toEqual([
    expect.stringContaining('"inbox.list" "Called by device tablet."'),
    expect.stringContaining('49 more'),
  ]);
});
