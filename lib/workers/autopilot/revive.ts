import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { warn } from '../../cli/output.ts';
import { messageOf } from '../../errors.ts';
import { packageFile } from '../../package-root.ts';
import { isLiving } from '../../processes/owner.ts';
import { isPerson } from '../../runs/person.ts';
import { hasWork, readAutopilot } from './store.ts';

/** Starts the autopilot's process if it has work and none. Never from a session, whose environment its workers would get. */
export async function reviveAutopilot(): Promise<void> {
  const state = readAutopilot();
  if (!hasWork(state) || isLiving(state.runner) || !isPerson()) return;
  const runner = spawn(process.execPath, [packageFile('dist/autopilot.js')], {
    cwd: '/',
    detached: true,
    stdio: 'ignore',
  });
  await once(runner, 'spawn');
  runner.unref();
}

/** For commands that are about something else: after a restart, the person's first look sets the queue going again. */
export function wakeAutopilot(): Promise<void> {
  return reviveAutopilot().catch((error) => warn(messageOf(error)));
}
