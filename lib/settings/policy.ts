import { configPath, tildify } from '../paths.ts';
import type { CallClass } from '../shell/facts.ts';
import { Notes } from './notes.ts';
import { type Decision, type PolicySection, readPolicySection } from './policy-section.ts';
import { derived, readCached } from './read-file.ts';
import { loadRepositorySettings, type RepositorySettings } from './repository.ts';
import { stricter, ToolRules } from './tool-rules.ts';

export type { CommandRule, Decision, Rules } from './policy-section.ts';

export interface Policy extends PolicySection {
  classes: Record<CallClass, Decision>;
  /** The repository's ask and deny entries: a floor under whatever the rest decides. */
  tightened: RepositorySettings['tightened'];
  /** Warnings, each with its file and line. */
  problems: string[];
  /** Set when a file cannot be read, or a rule in it cannot be understood. The gate must then close. */
  damaged?: string;
}

const DEFAULT_CLASSES: Policy['classes'] = { read: 'allow', net: 'allow', write: 'ask', exec: 'ask' };

const loadOwn = derived((content, file) => {
  const notes = new Notes(file, content);
  const section = readPolicySection(notes);
  return {
    ...section,
    classes: { ...DEFAULT_CLASSES, ...section.classes },
    problems: notes.problems,
    damaged: notes.damaged,
  };
});

/** The user's policy and the repository's. Never throws, and reads a file again only when it has changed. */
export function loadPolicy(projectRoot: string): Policy {
  const file = policyFile();
  const own = loadOwn(file);
  const repository = loadRepositorySettings(projectRoot);
  const damaged = own.damaged ?? misnamed(file.replace(/yaml$/, 'yml')) ?? repository.damaged;
  const { rules, commands, hazards, trustedSources, classes } = own;
  const problems = [...own.problems, ...repository.problems];
  const policy = { rules, commands, hazards, trustedSources, classes, tightened: repository.tightened, problems };
  return damaged ? { ...withoutAllows(policy), damaged } : policy;
}

export function policyFile(): string {
  return configPath('policy.yaml');
}

function misnamed(file: string): string | undefined {
  if (readCached(file).text === undefined) return undefined;
  return `${tildify(file)}: is not read under this name. Rename it to policy.yaml, or move it away.`;
}

function withoutAllows(policy: Policy): Policy {
  const atLeastAsk = (name: CallClass): Decision => stricter(policy.classes[name], 'ask');
  const kept = (rules: Map<string, Decision>): [string, Decision][] => [...rules].filter(([, to]) => to !== 'allow');
  return {
    ...policy,
    classes: { read: atLeastAsk('read'), net: atLeastAsk('net'), write: atLeastAsk('write'), exec: atLeastAsk('exec') },
    rules: new ToolRules(kept(policy.rules)),
    commands: policy.commands.filter(({ decision }) => decision !== 'allow'),
    hazards: new Map(kept(policy.hazards)),
    trustedSources: [],
  };
}
