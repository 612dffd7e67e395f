import path from 'node:path';
import type { CallClass } from '../shell/facts.ts';
import { REPOSITORY_SETTINGS, SETTINGS } from './keys.ts';
import { Notes } from './notes.ts';
import { type Decision, readPolicySection, type Rules } from './policy-section.ts';
import { type Content, derived } from './read-file.ts';
import { readShape } from './read-shape.ts';
import { sameName } from './suggest.ts';
import { ToolRules } from './tool-rules.ts';

/** What a repository asks for in `.tori/settings.json`. All of it tightens, so it needs no trust. */
export interface RepositorySettings {
  tightened: Rules & { hazards: Map<string, Decision> };
  lsp: { disabled: string[] };
  problems: string[];
  damaged?: string;
}

const load = derived(interpret);

export function loadRepositorySettings(root: string): RepositorySettings {
  return load(path.join(root, '.tori/settings.json'), root);
}

function interpret(content: Content, file: string): RepositorySettings {
  const notes = new Notes(file, content);
  const own = Object.keys(SETTINGS.keys);
  const { lsp } = readShape(REPOSITORY_SETTINGS, notes, (key) =>
    sameName(key, own) ? `A repository cannot set ${key}.` : undefined,
  ) as Pick<RepositorySettings, 'lsp'>;
  const policy = readPolicySection(notes, own);
  let loosens = policy.trustedSources.length > 0;
  const tightens = (decision: Decision): boolean => {
    loosens ||= decision === 'allow';
    return decision !== 'allow';
  };
  const entries = <K>(all: Iterable<[K, Decision]>): [K, Decision][] => [...all].filter(([, each]) => tightens(each));
  const tightened = {
    classes: Object.fromEntries(entries(Object.entries(policy.classes) as [CallClass, Decision][])),
    rules: new ToolRules(entries(policy.rules)),
    commands: policy.commands.filter(({ decision }) => tightens(decision)),
    hazards: new Map(entries(policy.hazards)),
  };
  if (loosens) notes.warn(['policy'], 'A repository can only tighten the policy. What it allows is ignored.');
  return { tightened, lsp, problems: notes.problems, damaged: notes.damaged };
}
