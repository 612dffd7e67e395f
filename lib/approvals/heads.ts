// The head that each pull request had when the agent read it, so that it cannot review or merge code that came later.
import { ToriError } from '../errors.ts';
import type { Parts } from '../session/parts.ts';
import type { Step } from '../shell/facts.ts';
import { Options } from '../shell/options.ts';
import { literal } from '../shell/value.ts';
import { type Pull, shortHash } from './action.ts';
import { findPull } from './github.ts';
import { screenWords } from './screen.ts';
import { workplaceFor } from './workplace.ts';

const LOOK_MS = 10_000;
const heads = new WeakMap<Parts, Map<string, string>>();

/** Before the command runs: if the head moves in between, the agent has read a later one, and only has to read again. */
export async function noteRead(parts: Parts, { ruleWords, cwd }: Step): Promise<void> {
  try {
    screenWords(ruleWords, parts.secrets);
    const options = new Options(ruleWords.slice(3).map(literal), 'R|repo= color= b|branch= e|exclude=');
    const named = { repository: options.value('repo')?.text, pull: options.operands[0]?.text };
    const pull = await findPull(workplaceFor(parts, cwd ?? parts.project.root), named, LOOK_MS);
    heads.set(parts, (heads.get(parts) ?? new Map()).set(keyOf(pull), pull.commit));
  } catch {
    // Then the draft is pinned to the head that it finds, which is the one that the person reads.
  }
}

export function requireRead(parts: Parts, pull: Pull): void {
  const read = heads.get(parts)?.get(keyOf(pull));
  if (read === undefined || read === pull.commit) return;
  throw new ToriError(
    `Pull request #${pull.number} has moved from ${shortHash(read)}, which you read, to ${shortHash(pull.commit)}. Read it again with gh pr diff ${pull.number}.`,
  );
}

function keyOf({ repository, number }: Pull): string {
  return `${repository}#${number}`;
}
