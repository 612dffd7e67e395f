import type { Invocation } from '../invocation.ts';
import { list, Options } from '../options.ts';
import type { Value } from '../value.ts';

/** Options that may come before a program's subcommand. One named `chdir` moves it to another folder. */
const GLOBAL_OPTIONS: Record<string, string> = {
  'docker podman nerdctl': 'H|host= c|context= config= l|log-level= tlscacert= tlscert= tlskey=',
  'kubectl oc helm': 'n|namespace= context= kube-context= kubeconfig= cluster= user= s|server= as= token= v=',
  npm: 'chdir|C|prefix= w|workspace= registry= loglevel= userconfig= cache=',
  pnpm: 'chdir|C|dir= F|filter= reporter= loglevel=',
  'yarn bun': 'chdir|cwd= F|filter=',
  'uv poetry': 'chdir|C|directory= project= P= cache-dir= config-file=',
  cargo: 'chdir|C= config= Z= color=',
  go: 'chdir|C=',
  'terraform tofu terragrunt systemctl brew pip apt apt-get': '',
  aws: 'profile= region= output= endpoint-url= query= ca-bundle= color=',
  'gcloud az gsutil': 'project= account= configuration= subscription= format= o= h=',
  'gh glab': 'R|repo=',
  pulumi: 'chdir|C|cwd= s|stack=',
};

const COMPOSE_OPTIONS = 'f|file= p|project-name= profile= env-file= project-directory= ansi= progress= parallel=';

const BY_PROGRAM = new Map(
  Object.entries(GLOBAL_OPTIONS).flatMap(([names, spec]) => list(names).map((name) => [name, spec] as const)),
);

/** The arguments from the subcommand on. Rules are matched on these, so that `npm --silent publish` dodges none. */
export function skipGlobalOptions(run: Invocation): Value[] {
  const spec = BY_PROGRAM.get(run.name);
  if (spec === undefined) return run.args;
  const toolchain = run.name === 'cargo' && run.args[0]?.text.startsWith('+');
  const options = new Options(run.args.slice(toolchain ? 1 : 0), spec, true);
  const folder = options.value('chdir');
  if (folder) run.moveTo(folder);
  if (options.operands.length === 0) return run.args;
  const [verb, ...rest] = options.operands;
  const inner = verb?.text === 'compose' ? new Options(rest, COMPOSE_OPTIONS, true) : undefined;
  const words = verb && inner ? [verb, ...inner.operands] : options.operands;
  run.step.ruleWords = [run.name, ...words.map(({ text }) => text)];
  return words;
}
