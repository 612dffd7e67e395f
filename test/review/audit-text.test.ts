import { expect, test } from 'vitest';
import { formatEntry } from '../../lib/gate/audit/line.ts';
import { auditText } from '../../lib/review/audit-text.ts';
import { plain } from '../../lib/terminal/colour.ts';

const shown = (fields) => {
  const entry = { session: '3fa9c1d2e0', agent: 'a', tool: 'shell', class: 'exec', reason: 'It is a push.', ...fields };
  return auditText(`${formatEntry(entry, new Date(2027, 0, 2, 12, 5))} v1:0`, { width: 60, paint: plain }).split('\n');
};
const summary = 'git push \x1b[2J origin main --tags';

test('an allowed call takes one row', () => {
  expect(shown({ decision: 'allow', summary })).toEqual([
    '2027-01-02 12:05  3fa9c1d2e0  allow  $ git push \\x1b[2J ori…',
  ]);
});

test('a call that was stopped is given whole, with its reason', () => {
  expect(shown({ decision: 'deny', summary })).toEqual([
    '2027-01-02 12:05  3fa9c1d2e0  deny   $ git push \\x1b[2J',
    '                                     origin main --tags',
    '                                     It is a push.',
  ]);
});

test('a command of several lines stays on its row', () => {
  expect(shown({ decision: 'allow', summary: 'cd a\nls' })[0]).toMatch(/\$ cd a ↵ ls$/);
});

test('a damaged line is shown as it is', () => {
  expect(auditText('torn\x07', { width: 60, paint: plain })).toBe('torn\\x07');
});
