import { tildify } from '../paths.ts';
import { dateAndTime } from '../review/words.ts';
import type { Paint, Style } from '../terminal/colour.ts';
import { clip, pad } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import { isActive, type Worker } from './record.ts';
import { whoWaits } from './waiting.ts';

const STYLES: Partial<Record<Worker['state'], Style>> = {
  starting: 'green',
  running: 'green',
  finished: 'dim',
  stopped: 'dim',
};

/** A worker as `--json` prints it. */
export function workerJson({ supervisor, end, ...worker }: Worker): object {
  return { ...worker, pid: supervisor.pid, ended: end?.at, code: end?.code, problem: end?.problem };
}

/** Two lines a worker. */
export function workersText(workers: Worker[], paint: Paint, width: number): string {
  const waits = whoWaits();
  return workers
    .map((worker) => {
      const { id, state, command, cwd, started, end } = worker;
      const label =
        isActive(worker) && waits(worker)
          ? paint('yellow', pad('waiting', 11))
          : paint(STYLES[state] ?? 'red', pad(state, 11));
      const facts = [dateAndTime(started), tildify(cwd), ...(state === 'failed' ? [`exit ${end?.code}`] : [])];
      const fit = (text: string): string => clip(visible(text), width - id.length - 13);
      return `${paint('cyan', id)}  ${label}${fit(command.replace(/^\S*\//, ''))}\n${pad('', id.length + 13)}${paint('dim', fit(facts.join(' · ')))}`;
    })
    .join('\n');
}
