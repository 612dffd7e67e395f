// When the gate's word on one of a command's programs also holds for the same program with other file names.
import path from 'node:path';
import { GUARD_FILES } from '../agents/index.ts';
import { deniedPrograms } from '../box/deny-list.ts';
import { policyFor } from '../gate/policy.ts';
import { type OpenGround, takesLine } from '../observe/exec/routine.ts';
import { isShell } from '../observe/hookless/command-line.ts';
import type { Repeats, Start } from '../observe/hookless/start.ts';
import { isWithin, realPath } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Surroundings } from '../shell/facts.ts';
import { isKnownProgram } from '../shell/programs/tables.ts';
import { exactly } from '../text.ts';

/** They reach no other machine and run no folder's code. What they start is watched in its turn. */
export const FILE_TOOLS = {
  /** These touch only the files that they are given. */
  any: `ar as awk basename c++ cat cc cksum clang clang++ cmp cut date dirname echo expr false g++ gawk gcc head id ld ls mawk
    mkdir mktemp nm printf pwd ranlib readlink realpath sed seq sleep sort stat strip tail test touch tr true uname uniq wc
    which`.split(/\s+/),
  /** These replace files, or go through whole folders. */
  inside: 'chmod cp diff egrep grep install ln mv rg rm rmdir tee'.split(' '),
};

export function repeatsOf(start: Start, project: string): Repeats {
  const name = path.basename(start.file);
  if (mayBeDenied([name, path.basename(realPath(start.file))], project)) return 'exact';
  if (FILE_TOOLS.inside.includes(name)) return 'inside';
  const isPlain = isShell(name) ? takesLine(start) : FILE_TOOLS.any.includes(name) || !isKnownProgram(name);
  return isPlain ? 'any' : runsScript(name, start) ? 'sibling' : 'exact';
}

export function openGround({ project, temp, home, toriPaths }: Surroundings): OpenGround {
  const isClear = (folder: string): boolean => ![realPath(home), ...toriPaths].some((own) => isWithin(own, folder));
  // A part of a path is enough, since the rest may lie in a variable or the working folder.
  const names = new Set(['tori', ...GUARD_FILES.map((file) => file.split('/')[1] ?? '')]);
  const minded = [
    `(?<![\\w.-])(${[...names].map(exactly).join('|')})(?![\\w.-])`,
    ...toriPaths.map(exactly),
    'TORI_|/dev/(tcp|udp)/',
    // A shell's line that reads another script.
    '(\\0|[;&|({\\n])\\s*(\\.|source) ',
  ];
  return {
    folders: [...new Set([project, ...temp].map(realPath))].filter(isClear),
    minded: new RegExp(minded.join('|'), 'i'),
  };
}

/** Its last argument is the script, and none is code. */
function runsScript(name: string, { argv }: Start): boolean {
  const isInterpreter = isShell(name) || /^(node|python[\d.]*|ruby|perl)$/.test(name);
  return isInterpreter && argv.slice(1, -1).every((word) => /^--(?!eval|print)/.test(word));
}

/** A person's own denials can turn on any word, or on what a file is. */
function mayBeDenied(names: string[], project: string): boolean {
  const settings = loadSettings();
  const policy = policyFor(project, settings);
  const ruled = [policy, policy.tightened].some(
    ({ commands, hazards, classes }) =>
      [...hazards.values(), ...Object.values(classes)].includes('deny') ||
      commands.some(({ words: [program = ''], decision }) => decision === 'deny' && names.includes(program)),
  );
  const listed = deniedPrograms(settings.denyList).some((program) => names.includes(program));
  return ruled || listed || settings.secretWatch.reads !== 'allow';
}
