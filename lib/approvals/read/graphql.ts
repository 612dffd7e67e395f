// `gh api graphql`: the three mutations that have a draft.
import { ToriError } from '../../errors.ts';
import { addressOfNode } from '../github.ts';
import type { Workplace } from '../workplace.ts';
import { type Fields, only } from './fields.ts';
import { parseMutation } from './mutation.ts';

export async function readGraphql(fields: Fields, place: Workplace, host: string | undefined): Promise<object> {
  const { name, input } = parseMutation(String(fields.query), { ...fields, ...(fields.variables as Fields) });
  const take = (names: string): Fields => only(input, `${names} clientMutationId`);
  const address = (id: unknown): Promise<string> => addressOfNode(place, String(id), host);

  if (name === 'createPullRequest') {
    const given = take('repositoryId baseRefName headRefName title body draft maintainerCanModify');
    const { baseRefName: base, headRefName: head, title, body = '' } = given;
    const how = { draft: given.draft || undefined, noMaintainerEdit: given.maintainerCanModify === false || undefined };
    return {
      kind: 'pull-request-open',
      repository: await address(given.repositoryId),
      base,
      head,
      title,
      body,
      ...how,
    };
  }
  if (name === 'addPullRequestReview') {
    const given = take('pullRequestId commitOID event body comments threads');
    const { commitOID: commit, event: verdict, body } = given;
    const comments = [given.comments ?? [], given.threads ?? []].flat().map(lineComment);
    return { kind: 'review', pull: await address(given.pullRequestId), commit, verdict, body, comments };
  }
  if (name === 'mergePullRequest') {
    const given = take('pullRequestId expectedHeadOid mergeMethod commitHeadline commitBody');
    const { expectedHeadOid: commit, commitHeadline: title, commitBody: body } = given;
    const method = String(given.mergeMethod ?? 'merge').toLowerCase();
    return { kind: 'merge', pull: await address(given.pullRequestId), commit, method, title, body };
  }
  throw new ToriError(`${name} cannot be a draft. Use git push, gh pr create, gh pr review or gh pr merge.`);
}

function lineComment(thread: unknown): Fields {
  const { startLine, startSide, ...rest } = only(thread, 'path body line side startLine startSide position');
  return { ...rest, start_line: startLine, start_side: startSide };
}
