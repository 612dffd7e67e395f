import type { Launch, Progress } from '../agents/adapter.ts';

/** Often at first, since a headless agent makes its first call at once; seldom while a person is in its dialogs. */
const EAGER = { everyMs: 5, forMs: 5000 };
const PATIENT_MS = 100;

export interface HelloWatch {
  /** The person pressed Enter. */
  submitted(): void;
  stop(): void;
}

/** Calls `overdue` if the agent gets far enough to act before its hooks have said hello. */
export function watchForHello(launch: Launch, pid: number, greeted: () => boolean, overdue: () => void): HelloWatch {
  const started = performance.now();
  let submits: { first: number; last: number } | undefined;
  let timer: NodeJS.Timeout | undefined;
  const check = (): void => {
    if (greeted() || !launch.helloOverdue) return;
    const now = performance.now();
    const progress: Progress = {
      pid,
      sinceStart: now - started,
      sinceFirstSubmit: submits && now - submits.first,
      sinceLastSubmit: submits && now - submits.last,
    };
    if (launch.helloOverdue(progress)) overdue();
    else timer = setTimeout(check, progress.sinceStart < EAGER.forMs ? EAGER.everyMs : PATIENT_MS);
  };
  check();
  return {
    submitted: () => (submits = { first: submits?.first ?? performance.now(), last: performance.now() }),
    stop: () => clearTimeout(timer),
  };
}
