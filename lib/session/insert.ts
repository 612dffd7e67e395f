import { ToriError } from '../errors.ts';
import { request } from '../protocol/client.ts';
import type { RunInfo } from '../runs/folders.ts';
import { reachableRuns } from './control.ts';

/** Places text at the prompt of a running session: the one with that id, or else the only one in that working tree. */
export async function insertText(text: string, where: { session: string } | { project: string }): Promise<RunInfo> {
  const runs = await reachableRuns((run) =>
    'session' in where ? run.session === where.session : run.project === where.project,
  );
  const [run] = runs;
  if (!run) {
    const subject =
      'session' in where ? `Session ${where.session} is not running` : 'No agent is running in this project';
    throw new ToriError(`${subject}. Start one with "tori wrap <agent>".`);
  }
  if (runs.length > 1) {
    const list = runs.map(({ agent, session }) => `${agent} ${session ?? '(no turn yet)'}`).join(', ');
    throw new ToriError(`Several agents are running here: ${list}. Pick one with --session.`, 2);
  }
  await request(run, 'session.insert', { text });
  return run;
}
