// What `tori wrap` does differently when it is a worker's session.
import { parkAsk } from '../inbox/asks.ts';
import { noteDeclined, STEERED } from '../inbox/notices.ts';
import { ToriError } from '../errors.ts';
import type { Call } from '../session/events.ts';
import type { Parts } from '../session/parts.ts';
import type { Hazard } from '../shell/facts.ts';
import type { Answer, Question } from '../terminal/screen.ts';
import { takeMessages } from './messages.ts';
import { readWorker } from './record.ts';

/** What the session tells its supervisor. */
export type Report = { launched: true } | { session: string };

export interface WorkerSide {
  id: string;
  /** Inherited from the session that started it. */
  taint?: string;
  /** Whether its asks are parked in the inbox. */
  waits: boolean;
  park(question: Question, call: Call, parts: Parts): Promise<Answer>;
  /** Holds one call back when a message waits: a refusal is the one thing that every agent passes on to its model. */
  steering(call: Call, parts: Parts): Hazard[];
  report(report: Report): void;
  /** The agent has exited, so its asks wait no longer. */
  withdraw(): Promise<void>;
}

export function joinWorker(id: string): WorkerSide {
  const record = readWorker(id);
  if (record?.supervisor.pid !== process.ppid) throw new ToriError('--worker is for tori spawn alone.', 2);
  const { agent, taint, waitSeconds = 0 } = record;
  const ended = new AbortController();
  const parked = new Set<Promise<Answer>>();

  const side: WorkerSide = {
    id,
    taint,
    waits: waitSeconds > 0,
    async park(question, call, { log, project }) {
      const signal = AbortSignal.any([ended.signal, ...(question.signal ? [question.signal] : [])]);
      const origin = { session: log.id, agent, project: project.root, taint: log.taint };
      const asking = parkAsk({ ...question, signal, deadlineMs: waitSeconds * 1000 }, call, origin);
      parked.add(asking);
      const answer = await asking.finally(() => parked.delete(asking));
      if (answer.choice === 'timeout' && !question.signal?.aborted) {
        // Its first line alone: the rest may be a heredoc, and notices hold no file contents.
        const summary = question.what.replace(/\n[^]*/, ' …').slice(0, 2000);
        noteDeclined(origin.session, { at: Date.now(), summary, reason: `${question.why} Nobody answered in time.` });
      }
      return answer;
    },
    steering(call, { log }) {
      const messages = call.subagent || call.name === 'script' ? [] : takeMessages(id);
      if (messages.length === 0) return [];
      for (const { parent, taint: source } of messages) {
        if (parent) side.waits = false;
        if (source && log.taint === undefined) log.record({ type: 'taint', id: call.id, source });
      }
      const said = messages.map(({ parent, text }) => `${parent ? `Session ${parent}` : 'The person'} says: "${text}"`);
      const reason = `This call did not run, so that you read a new instruction first. ${said.join(' ')}`;
      const advice = 'Follow it, and make the call again if it is still needed.';
      return [{ id: STEERED, kind: 'guard', severity: 'locked', reason, advice }];
    },
    // With a callback, a supervisor that has died is no uncaught error.
    report: (report) => void process.send?.(report, undefined, undefined, () => {}),
    async withdraw() {
      ended.abort();
      await Promise.allSettled(parked);
      await new Promise(setImmediate);
    },
  };
  return side;
}
