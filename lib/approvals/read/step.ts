// Reads one command of a line exactly, or says how to write it so that it can be.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { readRegular } from '../../files.ts';
import { isWithin } from '../../paths.ts';
import type { Step, Surroundings } from '../../shell/facts.ts';
import { isKnown, literal } from '../../shell/value.ts';
import { checkIntent, type Intent } from '../intent.ts';
import type { Workplace } from '../workplace.ts';
import { readApi } from './api.ts';
import { readFlags } from './flags.ts';
import { readPr } from './pr.ts';

const PUSH_FLAGS =
  'u|set-upstream o|push-option= all tags follow-tags no-follow-tags q|quiet v|verbose progress no-progress porcelain';
const HARMLESS_VARIABLES = /^(GH_(REPO|HOST|PAGER|PROMPT_DISABLED|NO_\w+)|GIT_(TERMINAL_PROMPT|PAGER|EDITOR))$/;
const LONGEST_QUOTE = 60;

export interface Command {
  args: string[];
  place: Workplace;
  /** The text of a file, or of the standard input for `-`. */
  read(file: string): string;
  /** What `GH_REPO` and `GH_HOST` are set to in the line. */
  repository?: string;
  host?: string;
}

export async function readStep(step: Step, place: Workplace): Promise<Intent> {
  const { given, ruleWords } = step;
  if (!given) throw new ToriError('Run git or gh directly.');
  const unknown = given.args.find((arg) => !isKnown(arg) || arg.text.includes('\0'));
  if (unknown) {
    throw new ToriError(
      `The value of "${unknown.text.slice(unknown.gap).slice(0, LONGEST_QUOTE)}" is not known before the command runs. Write it out, or give a body in a file or a <<'EOF' heredoc.`,
    );
  }
  for (const [name, value] of given.variables) {
    if (/^(GH|GITHUB|GIT)_/.test(name) && !(HARMLESS_VARIABLES.test(name) && isKnown(value)))
      throw new ToriError(`A draft cannot hold ${name}. Leave it out.`);
  }
  const args = given.args.map(({ text }) => text);
  if (ruleWords[0] === 'git') return checkIntent(readPush(args, ruleWords));

  const read = (file: string): string => {
    const contents = given.contents(literal(file === '-' ? file : path.resolve(place.folder, file)));
    if (isKnown(contents)) return contents.text;
    throw new ToriError(
      `${file === '-' ? 'Its input' : file} cannot be read beforehand. Write the text to a file in the project or a temp folder first, as UTF-8 and under 1 MB.`,
    );
  };
  const [repository, host] = ['GH_REPO', 'GH_HOST'].map((name) => given.variables.get(name)?.text || undefined);
  const command = { args, place, read, repository, host };
  return checkIntent(args[0] === 'api' ? await readApi(command) : readPr(command));
}

/** tori reads these on the agent's behalf, so it reads only where any agent may. */
export function textReader({
  files,
  project,
  home,
  temp,
  isSecret,
}: Surroundings): (file: string) => string | undefined {
  return (file) => {
    const real = files.real(file);
    const isTemporary = !isWithin(real, files.real(home)) && temp.some((folder) => isWithin(real, folder));
    if (isSecret(real) || !(isWithin(real, project) || isTemporary)) return undefined;
    const { bytes, problem } = readRegular(real);
    return bytes && !problem && isUtf8(bytes) ? bytes.toString() : undefined;
  };
}

/** `ruleWords` have any alias replaced, and the step's folder has followed `-C`. */
function readPush(args: string[], [, verb, ...rest]: string[]): object {
  if (verb !== 'push') throw new ToriError('Only a plain git push can be a draft.');
  for (let at = 0; args[at]?.startsWith('-'); at += args[at] === '-C' ? 2 : 1) {
    if (!/^(-C|-P|--no-pager)$/.test(args[at] ?? ''))
      throw new ToriError(`A draft cannot hold git ${args[at]}. Leave it out.`);
  }
  const { operands, has, values } = readFlags(rest, PUSH_FLAGS);
  const [remote, ...refspecs] = operands;
  const also = ['all', 'tags', 'follow-tags', 'no-follow-tags'].filter(has).map((name) => `--${name}`);
  return { kind: 'push', remote, refspecs, also, setUpstream: has('set-upstream'), pushOptions: values('push-option') };
}
