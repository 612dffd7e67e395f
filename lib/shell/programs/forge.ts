// The command lines of GitHub and GitLab.
import { forgeAction, graphqlAction } from '../effects/forge.ts';
import { sourceOf } from '../effects/network.ts';
import type { HazardId } from '../hazards/index.ts';
import type { Invocation, Program } from '../invocation.ts';
import { Options } from '../options.ts';
import { literal, slice, texts, unknown, type Value } from '../value.ts';
import { judgeClone } from './git/remote.ts';

const OPTIONS = `R|repo= json= q|jq= t|template|title= b|body= F|body-file= B|base= H|head= l|label= L|limit= A|author= S|search=
  m|message? n|notes= D|dir= O|output= dry-run web`;
const API_OPTIONS = 'X|method= f|raw-field= F|field= H|header= input= q|jq= t|template= p|preview= cache= hostname=';

const READS = /^(view|list|ls|diff|checks|status|watch|get|check|verify|trace|item-list|field-list)$/;
const LOCAL = /^(auth|config|alias|extension|completion|help|browse|version|copilot|codespace)$/;
/** Fields that nobody else writes prose into. */
const PLAIN_FIELDS =
  /^(number|id|url|state|isDraft|mergeable|mergeStateStatus|reviewDecision|status|conclusion|databaseId|\w+At|\w+Oid|nameWithOwner|owner|name)$/;

const ACTIONS: [RegExp, HazardId][] = [
  [/^(pr|mr) (create|new)$/, 'pull-request-open'],
  [/^(pr|mr) (review|approve|revoke)$/, 'review'],
  [/^(pr|mr) (merge|accept)$/, 'merge'],
  [/ (comment|note)$/, 'comment'],
  [/^(release (create|new|upload|edit)|gist (create|new|edit))$/, 'publish'],
];

const forge: Program = (run) => {
  const options = run.options(OPTIONS);
  const [group = '', verb = ''] = texts(options.operands);
  if (!group || options.has('help')) return run.is('read');
  if (group === 'api') return api(run, run.args.slice(run.args.findIndex(({ text }) => text === 'api') + 1));
  run.step.ruleWords = [
    run.name,
    group,
    ...(verb ? [verb] : []),
    ...texts(run.args.filter((arg) => !options.operands.slice(0, 2).includes(arg))),
  ];
  const [, , subject, folder] = options.operands;

  if (group === 'auth' && (verb === 'token' || options.has('show-token')))
    run.output = { ...unknown(), secret: '$GH_TOKEN' };
  if (group === 'auth' && verb === 'status') return run.is('net');
  if (group === 'alias' && verb === 'set' && folder)
    run.absorbGuess({ ...folder, text: `gh ${folder.text}`.replace(/^gh !/, '') });
  if (LOCAL.test(group) || /^(checkout|co|set-default)$/.test(verb) || group === 'co' || options.has('dry-run')) return;
  if (verb === 'clone' && subject) return void judgeClone(run, subject, folder);
  if (verb === 'download') return run.change(options.value('O') ?? options.value('D') ?? literal('.'), 'create');
  if (READS.test(verb) || /^(search|status)$/.test(group) || !verb) {
    const isPlain = options
      .value('json')
      ?.text.split(',')
      .every((field) => PLAIN_FIELDS.test(field));
    const named = subject && (subject.text.includes('://') || group === 'repo') ? subject : options.value('R');
    if (!isPlain && !/^(checks|watch)$/.test(verb))
      run.step.sources.push(/^(search|status|gist)$/.test(group) ? host(run) : source(run, named));
    if (isPlain) run.output = { ...unknown(), plain: true };
    return run.is(options.has('web') || !(verb || group === 'status') ? 'exec' : 'net');
  }
  run.flag(
    ACTIONS.find(([pattern]) => pattern.test(`${group} ${verb}`))?.[1] ?? 'remote-change',
    `${run.name} ${group} ${verb}`,
  );
};

function api(run: Invocation, args: Value[]): void {
  const options = new Options(args, API_OPTIONS);
  const [endpoint = literal('')] = options.operands;
  const route = endpoint.text.replace(/^(https:\/\/[^/]+)?\//, '');
  const method = options.value('X')?.text.toUpperCase() ?? (options.has('f', 'F', 'input') ? 'POST' : 'GET');
  const field = options.values('f', 'F').find(({ text }) => text.startsWith('query='));
  const query = field ? slice(field, 'query='.length) : run.contents(options.value('input') ?? unknown());
  const actions =
    route === 'graphql'
      ? graphqlAction(query.text.startsWith('@') ? run.contents(slice(query, 1)) : query)
      : forgeAction(method, route);
  for (const id of actions) run.flag(id, `${method} ${route}`);
  if (actions.length > 0) return;
  const repository = /^repos\/([\w.-]+\/[\w.-]+)/.exec(route)?.[1];
  const isOwn = /^repos\/(\{owner\}|:owner)\//.test(route);
  run.step.sources.push(repository || isOwn ? source(run, repository ? literal(repository) : undefined) : host(run));
  run.is('net');
}

function host(run: Invocation): string {
  return run.scope.variables.get('GH_HOST')?.text ?? (run.name === 'gh' ? 'github.com' : 'gitlab.com');
}

/** The repository that is named, or else the one that the folder's remote points to. */
function source(run: Invocation, given: Value | undefined): string {
  const named = given ?? run.scope.variables.get('GH_REPO');
  if (named)
    return sourceOf(/^[^/]+\/[^/]+$/.test(named.text) ? { ...named, text: `${host(run)}/${named.text}` } : named);
  const { cwd } = run.scope;
  const remote = (name: string): string | undefined => cwd && run.line.world.gitConfig?.(cwd, `remote.${name}.url`);
  const address = remote('upstream') ?? remote('origin');
  return address ? sourceOf(literal(address)) : host(run);
}

export const FORGE_PROGRAMS: Record<string, Program> = { 'gh glab': forge };
