import { isWithin } from '../paths.ts';
import type { AccessRecord, CallRecord, ResultRecord, TurnRecord } from '../session/records.ts';
import type { MarkRules, SecretMark } from './marks.ts';
import { realPathIn } from './seen.ts';

type Evidence = Omit<SecretMark, 'path'>;

/** The marks of a call that ran, or that was let through and has no result yet. */
export function secretsOfCall(
  call: CallRecord,
  result: ResultRecord | undefined,
  project: string,
  rules: MarkRules,
): SecretMark[] {
  const secret = (files: string[] = []): string[] =>
    files.flatMap((file) => {
      const real = realPathIn(call, file);
      const byName = call.tokens?.includes(file) || rules.isSecret(file);
      if (real === file) return byName ? file : [];
      // The name that was used is kept, unless it is only another way into the project.
      return rules.isSecret(real) && !(byName && isWithin(file, project)) ? real : byName ? file : [];
    });
  const opened = result?.status === 'failed' ? [] : call.files?.filter((use) => use.action === 'read' && use.existed);
  return [
    ...marks(secret(opened?.map((use) => use.path)), { claim: 'read', how: 'tool', call: call.id }),
    ...marks(secret(result?.matched), { claim: 'read', how: 'match', call: call.id }),
    ...marks([...secret(call.named), ...secret(result?.named)], { claim: 'named', how: 'command', call: call.id }),
    ...observed(result ?? {}, call.id),
  ];
}

export function secretsOfTurn({ mentions = [] }: TurnRecord, rules: MarkRules): SecretMark[] {
  return marks(mentions.filter(rules.isSecret), { claim: 'read', how: 'mention' });
}

export function secretsOfAccess(access: AccessRecord, rules: MarkRules): SecretMark[] {
  const read = access.read?.filter((file) => rules.isSecret(file) && !access.opened?.includes(file));
  return [...marks(read, { claim: 'opened', how: 'process' }), ...observed(access, undefined)];
}

/** These files were on the list, or held a token, when they were watched. */
function observed({ opened, shown }: Pick<AccessRecord, 'opened' | 'shown'>, call: string | undefined): SecretMark[] {
  return [
    ...marks(opened, { claim: 'opened', how: call === undefined ? 'process' : 'kernel', call }),
    ...marks(shown, { claim: 'shown', how: 'output', call }),
  ];
}

function marks(files: string[] = [], evidence: Evidence): SecretMark[] {
  return files.map((path) => ({ path, ...evidence }));
}
