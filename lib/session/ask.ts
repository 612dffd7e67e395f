// Puts a held call to the person in tori's own prompt, and carries out what they choose.
import type { Judgement } from '../gate/judge.ts';
import { offers } from '../gate/route.ts';
import { allReasons, offendingPart } from '../gate/wording.ts';
import type { Facts } from '../shell/facts.ts';
import type { Answer, Question } from '../terminal/screen.ts';
import { findProject, type Project } from '../trust/project.ts';
import { isTrusted, trustProject } from '../trust/store.ts';
import type { Call } from './events.ts';
import type { Parts } from './parts.ts';
import { QUESTION_SECONDS } from './relay.ts';

const RECHECK_MS = 200;

export interface Held {
  call: Call;
  facts: Facts;
  verdict: Judgement;
}

/** `again`: a ground for the question went away while it waited, so the call must be judged anew. */
export type Resolution = { allowed: boolean; said: string } | 'again';

export async function askPerson(held: Held, parts: Parts): Promise<Resolution> {
  const { worker } = parts;
  if (!worker && !parts.attended) return 'again';
  const untrusted = untrustedProjects(held);
  const state = (): string =>
    `${untrusted.map(isTrusted)} ${parts.log.taint === undefined} ${parts.allowed.size} ${parts.attended}`;
  const before = state();
  const withdraw = new AbortController();
  const timer = setInterval(() => state() !== before && withdraw.abort(), RECHECK_MS);
  try {
    const question = { ...questionFor(held, parts, untrusted), signal: withdraw.signal };
    const answer = await (worker
      ? worker.park(question, { ...held.call, cwd: parts.secrets.redactName(held.call.cwd) }, parts)
      : parts.ask?.(question, held.call));
    if (withdraw.signal.aborted) return 'again';
    return await carryOut(answer ?? { choice: 'timeout' }, held, parts, untrusted);
  } finally {
    clearInterval(timer);
  }
}

function questionFor({ call, facts, verdict }: Held, { secrets }: Parts, untrusted: Project[]): Question {
  const offending = offendingPart(verdict, facts);
  return {
    tool: call.name,
    // The whole of it, heredocs too: the person must see what they allow.
    what: secrets.redact(call.command ?? (call.tool === 'external' ? call.input : undefined) ?? facts.summary),
    why: secrets.redact(allReasons(verdict)),
    offending: offending && secrets.redact(offending),
    snapshot: snapshotLine(verdict),
    class: verdict.class,
    offers: offers(verdict).filter((offer) => offer !== 'trust' || untrusted.length === 1),
    deadlineMs: QUESTION_SECONDS * 1000,
  };
}

function snapshotLine({ asks, class: callClass }: Judgement): string {
  const isFinal = asks.some(
    ({ hazard }) => hazard && (hazard.kind === 'destroy' || hazard.kind === 'outward' || hazard.id === 'no-snapshot'),
  );
  if (isFinal) return 'No snapshot can undo this.';
  if (callClass === 'read' || callClass === 'net') return 'It changes no files.';
  return "A snapshot is taken first, so tori undo can restore the project's files.";
}

/** The projects whose code the call would run. That may be a clone inside the session's own. */
function untrustedProjects({ call, verdict }: Held): Project[] {
  const projects = verdict.asks
    .filter(({ hazard }) => hazard?.kind === 'untrusted')
    .map(({ step }) => findProject(step?.cwd ?? call.cwd))
    .filter((project) => !isTrusted(project));
  return [...new Map(projects.map((project) => [project.id, project])).values()];
}

async function carryOut(
  { choice, note }: Answer,
  { verdict }: Held,
  parts: Parts,
  untrusted: Project[],
): Promise<Resolution> {
  switch (choice) {
    case 'once':
      return { allowed: true, said: 'The person allowed it once.' };
    case 'class':
      parts.allowed.add(verdict.class);
      return { allowed: true, said: `The person allowed the class ${verdict.class} for the rest of the session.` };
    case 'untaint':
      parts.log.record({ type: 'untaint' });
      return { allowed: true, said: 'The person allowed it and cleared the taint.' };
    case 'trust':
      for (const project of untrusted) await trustProject(project);
      return { allowed: true, said: 'The person allowed it and trusted the folder.' };
    case 'deny':
      return { allowed: false, said: `The person said no${note ? `: ${note}` : '.'}` };
    case 'timeout':
      return { allowed: false, said: 'The person did not answer in time.' };
  }
}
