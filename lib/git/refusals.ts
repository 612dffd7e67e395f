// What git would run in an untrusted repository whatever the overrides say. It is refused instead.
import { isWithin } from '../paths.ts';
import type { OwnConfig } from './config.ts';
import { leadsToPrograms, pausedProgram } from './inspect.ts';
import type { Invocation } from './invocation.ts';
import { commonDirOf } from './layout.ts';
import { GC_HOOK } from './programs.ts';
import type { Repository } from './repositories.ts';

interface Refusal {
  commands: RegExp;
  /** Finishes the sentence "In this untrusted repository, …". */
  reason(invocation: Invocation, repository: Repository, config: OwnConfig): string | false | undefined;
}

const REFUSALS: Refusal[] = [
  {
    commands: /^(rebase|cherry-pick|revert)$/,
    reason(invocation, { gitDir }) {
      const paused = givesUp(invocation) ? undefined : pausedProgram(gitDir);
      return paused && `going on with the paused ${invocation.command} would run ${paused.runs}`;
    },
  },
  {
    commands: /^(gc|repack|prune|maintenance)$/,
    reason: (_invocation, _repository, { settings }) =>
      settings.some(({ key }) => key === GC_HOOK) && 'cleaning up would run its gc.recentObjectsHook',
  },
  {
    commands: /^(push|send-pack|fetch|pull)$/,
    reason({ args, folder }, { tree = folder }) {
      const remote = args.map((arg) => arg.replace(/^--repo=/, '')).find((arg) => leadsToPrograms(arg, tree));
      return remote && `reaching ${remote} would run that repository's hooks`;
    },
  },
  {
    commands: /^(checkout|switch|restore|reset|merge|pull|rebase|cherry-pick|revert|am|bisect|stash)$/,
    reason(_invocation, { gitDir, tree }, { files }) {
      const inTree = (file: string): boolean => !!tree && isWithin(file, tree) && !isWithin(file, commonDirOf(gitDir));
      const included = [...files].find(inTree);
      return included && `the config includes ${included}, which this command could replace while git reads it`;
    },
  },
];

export function refusalOf(invocation: Invocation, repository: Repository, config: OwnConfig): string | undefined {
  const reasons = REFUSALS.filter(({ commands }) => commands.test(invocation.command)).map((refusal) =>
    refusal.reason(invocation, repository, config),
  );
  const reason = reasons.find(Boolean);
  return reason ? `In this untrusted repository, ${reason}.` : undefined;
}

export function givesUp({ args }: Invocation): boolean {
  return args.length === 1 && ['--abort', '--quit'].includes(args[0] ?? '');
}
