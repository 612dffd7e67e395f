// The programs that one command amounts to, behind paths, links, wrappers, interpreters and package names.
import path from 'node:path';
import type { FileView, Step } from '../shell/facts.ts';

/** Packages, modules and images whose program has another name. */
const PROGRAM_OF = new Map(
  Object.entries({
    '@aws-amplify/cli': 'amplify',
    '@railway/cli': 'railway',
    'amazon/aws-cli': 'aws',
    'aws-cdk': 'cdk',
    'aws-sam-cli': 'sam',
    awscli: 'aws',
    awscli2: 'aws',
    'azure-cli': 'az',
    'azure.cli': 'az',
    'cdktf-cli': 'cdktf',
    'firebase-tools': 'firebase',
    'netlify-cli': 'netlify',
    ntl: 'netlify',
    opentofu: 'tofu',
    samcli: 'sam',
  }),
);
const INTERPRETER = /^(node|nodejs|bun|deno|tsx|python[\d.]*|ruby|perl|(ba|da|z|k)?sh|source|\.)$/;
const PACKAGE_RUNNER = /^(yarn|pnpm|bun|deno|nix)$/;
const CONTAINERS = /^(docker|podman|nerdctl)(-compose)?$/;
/** Images that start a server when they are given no command. */
const SERVER = /^(mysql|mariadb|mongo|cockroach|consul|nomad|vault)$/;
const TAKES_VALUE = {
  container:
    /^(-[ehlmpuvw]|--(env(-file)?|user|workdir|volume|mount|name|net(work)?|publish|platform|label|index|hostname))$/,
  ssh: /^-[bcDEeFiJLlmOopRSWw]$/,
  runner: /^(-[CF]|--(cwd|dir|filter))$/,
};

/** Each is a program's plain name and then its arguments. */
export function spellingsOf({ words, ruleWords, wrappers, cwd }: Step, files: FileView): string[][] {
  const [program = '', ...args] = words;
  const linked = program.includes('/') && cwd ? [[files.real(path.resolve(cwd, program)), ...args]] : [];
  const wrapping = wrappers.map((_, index) => [...wrappers.slice(index).flat(), ...words]);
  // Rules see a command without its global options, so that `kubectl get` also names `kubectl -n web get`.
  const own = [program, ...ruleWords.slice(1)];
  return [own, ...linked.map(([file = '']) => [file, ...own.slice(1)]), ...wrapping, ...carried(words)].map(
    ([first = '', ...rest]) => [nameOf(first), ...rest],
  );
}

/** What a program that the analysis does not look through would run. */
function carried([program = '', ...args]: string[]): string[][] {
  const name = path.basename(program);
  if (name === 'ssh') return [operands(args, TAKES_VALUE.ssh).slice(1).join(' ').split(/\s+/)];
  if (CONTAINERS.test(name)) {
    const verb = args.findIndex((word) => word === 'exec' || word === 'run');
    const [image = '', ...command] = verb < 0 ? [] : operands(args.slice(verb + 1), TAKES_VALUE.container);
    const tool = image.replace(/[:@][^/]*$/, '');
    return args[verb] === 'run' && !SERVER.test(nameOf(tool)) ? [command, [tool, ...command]] : [command];
  }
  const found: string[][] = [];
  const rest = operands(args, TAKES_VALUE.runner);
  const [first = '', ...after] = rest[0] === 'run' ? operands(rest.slice(1), TAKES_VALUE.runner) : rest;
  if (PACKAGE_RUNNER.test(name) && !/\.[cm]?[jt]sx?$/.test(first))
    found.push([first.replace(/^npm:|.*#/, ''), ...after]);
  // A project's own `scripts/vercel.js` is not the tool.
  if (INTERPRETER.test(name) && /(^|\/)(\.?bin|node_modules)\//.test(first)) found.push([first, ...after]);
  return found;
}

/** The words from the first one that is no option. */
function operands(args: string[], takesValue: RegExp): string[] {
  const first = args.findIndex((word, index) => !word.startsWith('-') && !takesValue.test(args[index - 1] ?? ''));
  return first < 0 ? [] : args.slice(first);
}

function nameOf(word: string): string {
  const plain = word.toLowerCase().replace(/(?<=[^/])(@|==)[^/]*$/, '');
  const inPackage = /.*node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\/(?:(?:lib\/)?bin\/|dist\/(?:vc|cli)\.)/.exec(
    plain,
  )?.[1];
  const name = inPackage ?? plain;
  const base = path.basename(name).replace(/\.(exe|[cm]?js|py|sh)$/, (ending) => (/bin\//.test(name) ? '' : ending));
  return PROGRAM_OF.get(name) ?? PROGRAM_OF.get(base) ?? base;
}
