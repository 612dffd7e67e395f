// What git would run in an untrusted repository whatever the overrides say. It is refused instead.
import path from 'node:path';
import { isWithin } from '../paths.ts';
import type { Step } from '../shell/facts.ts';
import { statOf } from '../trust/files.ts';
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

const UNPACKS = /^(g?tar|bsdtar|unzip|7z[az]?|unrar|cpio|pax|ditto|unar|jar)$/;
const COPIES = /^(cp|mv|rsync|scp|ln|python[\d.]*)$/;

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

/** The earlier step of a line that may bring a `.git`, with hooks and config, to where git then runs. */
export function bringsRepository(earlier: Step[], { folder }: Invocation, trusted: boolean): Step | undefined {
  const isNew = !statOf(folder);
  return earlier.find(({ words }) => {
    const program = path.basename(words[0] ?? '');
    return UNPACKS.test(program) ? isNew || !trusted : isNew && COPIES.test(program);
  });
}
