// Finds and kills the processes of a test's own session, and checks what every such death must leave.
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { verifyAudit } from '../../lib/gate/audit/read.ts';
import { listSessions } from '../../lib/journal/list.ts';
import { readJournal } from '../../lib/journal/read.ts';
import { isLiving, ownerOf } from '../../lib/processes/owner.ts';
import { buildReview } from '../../lib/review/model.ts';
import { applyUndo, planUndo } from '../../lib/snapshots/undo.ts';
import { until } from '../terminal/support.ts';
import { signal } from '../workers/support.ts';

/** The child of `parent` whose command line matches, once there is one. */
export function childOf(parent, pattern) {
  return until(() => {
    const found = spawnSync('pgrep', ['-P', `${parent}`, '-f', pattern], { encoding: 'utf8' }).stdout;
    expect(found).toMatch(/^\d+\n$/);
    return Number(found);
  });
}

export async function kill(pid) {
  const owner = ownerOf(pid);
  expect(isLiving(owner)).toBe(true);
  signal(pid, 'SIGKILL');
  await gone(owner);
}

export const gone = (owner) => until(() => expect(isLiving(owner)).toBe(false));

/** An environment in which a process of tori's kills itself just before it writes text that matches. */
export function dieBefore(box, pattern) {
  box.writeHome({
    'die.cjs': `const fs = require('fs');
      for (const name of ['appendFileSync', 'writeFileSync', 'writeSync', 'write']) {
        const write = fs[name];
        fs[name] = (...args) => (${pattern}.test(args[1]) && process.kill(process.pid, 'SIGKILL'), write(...args));
      }`,
  });
  return { NODE_OPTIONS: `--require ${box.home}/die.cjs` };
}

/** The session's `rm a` is on record if it ran, its `touch ../forbidden` did not run, and undo brings `a` back. */
export async function expectNothingLost(box, { ran }) {
  expect([box.exists('a'), box.exists('../forbidden')]).toEqual([!ran, false]);
  expect(await verifyAudit()).toMatchObject({ ok: true });
  if (!ran) return;
  const { turns } = buildReview(readJournal(listSessions()[0]));
  expect(turns[0].calls[0]).toMatchObject({ summary: expect.stringContaining('rm a'), decision: 'allow' });
  applyUndo(planUndo({ cwd: box.project }));
  expect(box.read('a')).toBe('precious');
}
