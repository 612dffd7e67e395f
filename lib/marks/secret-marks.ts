import type { AccessRecord, CallRecord, ResultRecord, TurnRecord } from '../journal/records.ts';
import { isWithin } from '../paths.ts';
import type { Claim, MarkRules, SecretMark } from './marks.ts';
import { realPathIn } from './seen.ts';

type Evidence = Omit<SecretMark, 'path'>;

/** The marks of a call that ran, or that was let through and has no result yet. */
export function secretsOfCall(
  call: CallRecord,
  result: ResultRecord | undefined,
  project: string,
  rules: MarkRules,
): SecretMark[] {
  const found: SecretMark[] = [];
  const consider = (file: string, claim: Claim, how: SecretMark['how']): void => {
    const path = secretPath(file, call, project, rules);
    if (path) found.push({ path, claim, how, call: call.id });
  };
  if (call.files && result?.status !== 'failed') {
    for (const use of call.files) if (use.action === 'read' && use.existed) consider(use.path, 'read', 'tool');
  }
  result?.matched?.forEach((file) => consider(file, 'read', 'match'));
  call.named?.forEach((file) => consider(file, 'named', 'command'));
  result?.named?.forEach((file) => consider(file, 'named', 'command'));
  return result?.opened || result?.shown ? [...found, ...observed(result, call.id)] : found;
}

export function secretsOfTurn({ mentions = [] }: TurnRecord, rules: MarkRules): SecretMark[] {
  return marks(mentions.filter(rules.isSecret), { claim: 'read', how: 'mention' });
}

export function secretsOfAccess(access: AccessRecord, rules: MarkRules): SecretMark[] {
  const read = access.read?.filter((file) => rules.isSecret(file) && !access.opened?.includes(file));
  return [...marks(read, { claim: 'opened', how: 'process' }), ...observed(access, undefined)];
}

/** A file is secret by the name that was used or by where that leads. */
function secretPath(file: string, call: CallRecord, project: string, rules: MarkRules): string | undefined {
  const real = realPathIn(call, file);
  const byName = call.tokens?.includes(file) || rules.isSecret(file);
  // The name that was used is kept, unless it is only another way into the project.
  if (real !== file && rules.isSecret(real) && !(byName && isWithin(file, project))) return real;
  return byName ? file : undefined;
}

/** These files were on the list, or held a token, when they were watched. */
function observed({ opened, shown }: Pick<AccessRecord, 'opened' | 'shown'>, call: string | undefined): SecretMark[] {
  return [
    ...marks(opened, { claim: 'opened', how: call === undefined ? 'process' : 'kernel', call }),
    ...marks(shown, { claim: 'shown', how: call === undefined ? 'terminal' : 'output', call }),
  ];
}

function marks(files: string[] = [], evidence: Evidence): SecretMark[] {
  return files.map((path) => ({ path, ...evidence }));
}
