// What still holds for a program that an allowed command starts.
import { statSync } from 'node:fs';
import { judge, type Judgement } from '../gate/judge.ts';
import { isWithin } from '../paths.ts';
import { analyseCall } from '../shell/analyse.ts';
import type { CallClass, Hazard, Surroundings } from '../shell/facts.ts';
import { findProject } from '../trust/project.ts';
import type { Call } from './events.ts';
import type { Parts } from './parts.ts';

export interface Family {
  /** The agent's call, and those of its children that became calls too. */
  calls: Call[];
  /** When the first of them started. */
  since: number;
}

const EVERY_CLASS = new Set<CallClass>(['read', 'net', 'write', 'exec']);
/** A program on PATH that stands in a run's folder, or its file for autoconf. Builds look at what they use. */
const SHIM = /\/runs\/\w+\/(git\/bin|server-shims|shell\/(all|few|checks|config-site\.sh))(\/\w[\w.+-]*)?(?![\w./-])/g;

/** Whether it is denied, or would ask about something outward, secret or untrusted that its family was not allowed. */
export async function objectsToChild(child: Call, family: Family | undefined, parts: Parts): Promise<boolean> {
  const { decision, asks } = await weigh(child, family, parts);
  // The person chose the launch chain, so its own code needs no trust.
  const holds = ({ kind, id }: Hazard): boolean =>
    kind === 'outward' || id.startsWith('secret') || (kind === 'untrusted' && family !== undefined);
  const topics = asks.flatMap(({ hazard }) => (hazard && holds(hazard) ? topicOf(hazard) : []));
  if (decision === 'deny' || topics.length === 0) return decision === 'deny';
  const earlier = await Promise.all(family?.calls.map((call) => allowedTopics(call, parts)) ?? []);
  return topics.some((topic) => !earlier.flat().includes(topic));
}

const allowed = new WeakMap<Call, string[]>();

async function allowedTopics(call: Call, parts: Parts): Promise<string[]> {
  const topics = allowed.get(call) ?? (await weigh(call, undefined, parts)).hazards.map(topicOf);
  allowed.set(call, topics);
  return topics;
}

/** An answer about a command also holds for the same thing in its children, which see variables and wrappers resolved. */
function topicOf({ id, kind }: Hazard): string {
  return kind === 'untrusted' ? kind : id === 'secret-sent' ? 'secret-leak' : id;
}

function weigh(call: Call, family: Family | undefined, parts: Parts): Promise<Judgement> {
  const usual = parts.surroundings(call.cwd);
  const surroundings: Surroundings = {
    ...usual,
    privatePaths: namesOnlyShims(call)
      ? usual.privatePaths.filter((each) => !each.endsWith('/runs'))
      : usual.privatePaths,
    isTrusted: (folder) =>
      usual.isTrusted(folder) ||
      (family !== undefined && usual.isTrusted(usual.project) && isBuilt(folder, family, parts)),
  };
  const court = { surroundings, secrets: parts.secrets, uncovered: () => undefined };
  return judge(call, analyseCall(call, surroundings), [], court, {
    allowed: EVERY_CLASS,
    unattended: family !== undefined && !parts.attended,
  });
}

function namesOnlyShims({ command = '', cwd }: Call): boolean {
  const rest = command.replace(SHIM, '/shim');
  return rest !== command && !(rest + cwd).includes('runs');
}

/** Tests make repositories of their own, and builds clone their dependencies. */
function isBuilt(folder: string, { since }: Family, { project, source }: Parts): boolean {
  const { root } = findProject(folder);
  if (isWithin(root, project.root) && source.isIgnored(root)) return true;
  // File times come from a clock that lags by up to a tick.
  return (statSync(root, { throwIfNoEntry: false })?.birthtimeMs ?? 0) > since - 10;
}
