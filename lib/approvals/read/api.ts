// `gh api`: the three REST requests that have a draft.
import { ToriError } from '../../errors.ts';
import { type Fields, fieldsOf, only } from './fields.ts';
import { readFlags } from './flags.ts';
import { readGraphql } from './graphql.ts';
import { onHost } from './pr.ts';
import type { Command } from './step.ts';

const FLAGS = 'X|method= f|raw-field= F|field= input= H|header= hostname= q|jq= t|template= i|include silent';
const ROUTE = /^repos\/([^/]+)\/([^/]+)\/pulls(?:\/(\d+)\/(reviews|merge))?\/?$/;
const OWN = /^(\{owner\}\/\{repo\}|:owner\/:repo)$/;

export async function readApi(command: Command): Promise<object> {
  const flags = readFlags(command.args.slice(1), FLAGS);
  const header = flags.values('header')?.find((each) => !/^(accept|content-type|x-github-api-version):/i.test(each));
  if (header) throw new ToriError(`A draft cannot hold the header ${header.split(':')[0]}. Leave it out.`);
  const route = flags.operands.join(' ').replace(/^(https:\/\/api\.github\.com)?\//, '');
  const host = flags.value('hostname') ?? command.host;
  const fields = await fieldsOf(flags, command);
  if (route === 'graphql') return readGraphql(fields, command.place, host);

  const [, owner, name, pull, part] = ROUTE.exec(route) ?? [];
  if (!owner || (flags.value('method') ?? 'POST').toUpperCase() !== (part === 'merge' ? 'PUT' : 'POST')) {
    throw new ToriError(
      'Only these requests can be drafts: POST repos/O/R/pulls, POST repos/O/R/pulls/N/reviews and PUT repos/O/R/pulls/N/merge. For a branch or a file, use git push.',
    );
  }
  const repository = onHost(OWN.test(`${owner}/${name}`) ? command.repository : `${owner}/${name}`, host);
  return { repository, ...(part === 'merge' ? merge(fields, pull) : part ? review(fields, pull) : opening(fields)) };
}

function opening(fields: Fields): object {
  const {
    maintainer_can_modify: mayEdit,
    draft,
    ...rest
  } = only(fields, 'title body head base draft maintainer_can_modify');
  if (!rest.title || !rest.head || !rest.base) throw new ToriError('Give the fields title, head and base.');
  return {
    kind: 'pull-request-open',
    body: '',
    ...rest,
    draft: draft || undefined,
    noMaintainerEdit: mayEdit === false || undefined,
  };
}

function review(fields: Fields, pull: string | undefined): object {
  const { commit_id: commit, event: verdict, ...rest } = only(fields, 'commit_id event body comments');
  if (!verdict) throw new ToriError('Submit the review in one request, with its event and all its comments.');
  return { kind: 'review', pull, commit, verdict, ...rest };
}

function merge(fields: Fields, pull: string | undefined): object {
  const given = only(fields, 'sha merge_method commit_title commit_message');
  const { sha: commit, merge_method: method = 'merge', commit_title: title, commit_message: body } = given;
  return { kind: 'merge', pull, commit, method, title, body };
}
