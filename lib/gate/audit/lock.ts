// A lock that costs two system calls, since it is taken for every tool call and held for microseconds.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../../errors.ts';
import { statePath } from '../../paths.ts';
import { makeFolder } from '../../stored/files.ts';

/** A holder that has not let go by now was killed. */
const STALE_MS = 3000;
let taken = 0;

export async function withAuditLock<Result>(work: () => Result): Promise<Result> {
  const lock = statePath('audit.lock');
  const mine = `${process.pid}.${taken++}`;
  let watched = { holder: '', since: 0 };
  while (!succeeds(() => take(lock, mine), 'EEXIST')) {
    let holder = '';
    succeeds(() => (holder = fs.readlinkSync(lock)), 'ENOENT');
    if (holder !== watched.holder) watched = { holder, since: performance.now() };
    else if (holder && performance.now() - watched.since > STALE_MS) succeeds(() => fs.unlinkSync(lock), 'ENOENT');
    await setTimeout(1 + Math.random() * 2);
  }
  try {
    return work();
  } finally {
    succeeds(() => fs.unlinkSync(lock), 'ENOENT');
  }
}

/** A line may be the first thing that tori ever writes. */
function take(lock: string, mine: string): void {
  if (succeeds(() => fs.symlinkSync(mine, lock), 'ENOENT')) return;
  makeFolder(statePath());
  fs.symlinkSync(mine, lock);
}

function succeeds(action: () => unknown, expected: string): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (codeOf(error) === expected) return false;
    throw error;
  }
}
