import { createHash } from 'node:crypto';
import path from 'node:path';
import * as v from 'valibot';
import { configPath } from '../paths.ts';
import { readStore, type Store } from '../settings/json-store.ts';
import { PROPOSAL } from '../settings/keys.ts';
import { keyName, Notes } from '../settings/notes.ts';
import { derived } from '../settings/read-file.ts';
import { readShape } from '../settings/read-shape.ts';
import type { Project } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';

export const COMMAND_NAMES = ['setup', 'run', 'teardown'] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];
export const PROPOSAL_FILE = '.tori/project.json';

/** What a working tree's `.tori/project.json` proposes. None of it may be used unless it stands `accepted`. */
export interface Proposal {
  /** `untrusted`: the file was not read. `changed`: other content was accepted earlier. */
  standing: 'untrusted' | 'none' | 'damaged' | 'new' | 'changed' | 'accepted';
  commands: Partial<Record<CommandName, string>>;
  checks?: string[];
  /** Of the text from which the values above were read. */
  sha256?: string;
  /** Warnings, or with `damaged` the reason. */
  problems: string[];
}

/** By project id, then by the working tree in which the person accepted it. */
const SCHEMA = v.object({
  projects: v.record(v.string(), v.record(v.string(), v.object({ sha256: v.string(), since: v.string() }))),
});

export const STORE: Store<v.InferOutput<typeof SCHEMA>> = {
  file: () => configPath('proposals.json'),
  version: 1,
  schema: SCHEMA,
  empty: { projects: {} },
};

const load = derived((content, file): Proposal => {
  const notes = new Notes(file, content);
  const foreign = (key: string): string | undefined =>
    key.startsWith('$') ? undefined : `${keyName([key])} is not something that a project can propose.`;
  const { verification, ...rest } = readShape(PROPOSAL, notes, foreign);
  const { commands: checks } = verification as { commands?: string[] };
  const commands = Object.fromEntries(Object.entries(rest).filter(([, command]) => command !== ''));
  if (notes.damaged) return { standing: 'damaged', commands: {}, problems: [notes.damaged] };
  if (Object.keys(commands).length === 0 && !checks?.length)
    return { standing: 'none', commands, problems: notes.problems };
  const sha256 = createHash('sha256')
    .update(content.text ?? '')
    .digest('hex');
  return { standing: 'new', commands, ...(checks?.length && { checks }), sha256, problems: notes.problems };
});

export function readProposal(project: Project): Proposal {
  if (!isTrusted(project)) return { standing: 'untrusted', commands: {}, problems: [] };
  const proposal = load(path.join(project.root, PROPOSAL_FILE), project.root);
  if (proposal.standing !== 'new') return proposal;
  const { data, damaged } = readStore(STORE);
  if (damaged) return { ...proposal, standing: 'damaged', problems: [damaged] };
  const accepted = Object.values(data.projects[project.id] ?? {});
  if (accepted.some(({ sha256 }) => sha256 === proposal.sha256)) return { ...proposal, standing: 'accepted' };
  return accepted.length > 0 ? { ...proposal, standing: 'changed' } : proposal;
}
