import { expect, test } from 'vitest';
import { claudeCall, claudeFailure, claudePrompt, claudeSuccess } from '../../lib/agents/claude/tools.ts';

test.each([
  [{ stdout: 'hi' }, { status: 'ok', exit: 0, output: 'hi' }],
  [{ returnCodeInterpretation: 'No matches found' }, { status: 'failed', exit: 1 }],
  [{ backgroundTaskId: 'b1', timedOutAfterMs: 1000 }, { status: 'background' }],
  [{ interrupted: true }, { status: 'interrupted' }],
])('a command that ends in %j', (response, outcome) => {
  const found = claudeSuccess('Bash', response);
  expect(found).toMatchObject(outcome);
  expect(found.exit).toBe(outcome.exit);
});

test('only the start of an error gives the exit code', () => {
  expect(claudeFailure('Exit code 137\nExit code 0', false).exit).toBe(137);
  expect(claudeFailure('No such tool\nExit code 0', false).exit).toBeUndefined();
});

test("a background command's end is a result and no turn, whatever its text says", () => {
  const notice = (id, status, summary) =>
    `<task-notification>\n<tool-use-id>${id}</tool-use-id>\n<status>${status}</status>\n<summary>${summary}</summary>\n</task-notification>`;
  const text = [
    notice('a', 'failed', 'Background command "echo exit code 0" failed with exit code 4'),
    notice('b', 'completed', 'Background command "npm test" completed (exit code 0)'),
    notice('c', 'killed', 'Background command "npm test" was stopped'),
  ].join('\n');
  expect(claudePrompt(text, '/p')).toEqual([
    { type: 'result', id: 'a', outcome: { status: 'failed', exit: 4 } },
    { type: 'result', id: 'b', outcome: { status: 'ok', exit: 0 } },
    { type: 'result', id: 'c', outcome: { status: 'interrupted' } },
  ]);
});

test('mentions are found in the forms that people type', () => {
  const [{ mentions }] = claudePrompt(
    '@.env, @"my notes.txt" and @src/a.js#L3-9 but not me@example.com. @/etc/hosts.',
    '/p',
  );
  expect(mentions).toEqual(['/p/.env', '/p/my notes.txt', '/p/src/a.js', '/etc/hosts']);
});

test.each([
  ['Monitor', { command: 'tail -f log' }, 'shell'],
  ['NotebookEdit', { notebook_path: 'a.ipynb' }, 'edit_file'],
  ['TodoWrite', {}, 'bookkeeping'],
  ['ExitWorktree', { action: 'remove' }, 'external'],
  ['mcp__files__read', {}, 'external'],
  ['SomethingNew', {}, 'external'],
])('%s with %j is %s', (name, input, tool) => {
  expect(claudeCall('1', name, input, '/p').tool).toBe(tool);
});
