// An untrusted folder's deny and ask rules. The agent ignores the folder's settings, so the gate applies them.
import type { Call } from '../../session/events.ts';
import type { Launch } from '../adapter.ts';

export interface FolderRule {
  file: string;
  /** What the rule says of a call, given the words of each of its commands. */
  judge(call: Call, commands: string[][]): 'ask' | 'deny' | undefined;
}

export function strictestOf(rules: FolderRule[]): Launch['folderRule'] {
  return (call, commands) => {
    for (const decision of ['deny', 'ask'] as const) {
      const rule = rules.find(({ judge }) => judge(call, commands) === decision);
      if (rule)
        return {
          decision,
          reason: `A rule in ${rule.file} ${decision === 'deny' ? 'forbids this' : 'asks about this'}.`,
        };
    }
    return undefined;
  };
}

/** Whether a command starts with these words. A list stands for any one of its words. */
export function startsWith(command: string[], prefix: unknown[]): boolean {
  const words = command.map((word, index) => (index === 0 ? [word, word.replace(/.*\//s, '')] : [word]));
  return prefix.every((wanted, index) => [wanted].flat().some((word) => words[index]?.includes(String(word))));
}

/** `*` is any text and `?` any character. No RegExp is built, since the folder could choose one that never ends. */
export function matchesWildcard(text: string, pattern: string): boolean {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (pattern[next] === '*') [star, resume] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [at, next] = [++resume, star + 1];
    else return false;
  }
  return /^\**$/.test(pattern.slice(next));
}
