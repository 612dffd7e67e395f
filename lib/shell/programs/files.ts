// Programs that make, change, move and delete files.
import path from 'node:path';
import { judgeMove, type Change } from '../effects/damage.ts';
import { realPlace } from '../effects/places.ts';
import { judgePrivateTree } from '../effects/private.ts';
import type { Invocation, Program } from '../invocation.ts';
import type { Options } from '../options.ts';
import { expandGlob } from '../syntax/glob.ts';
import { concat, isKnown, literal, slice, unknown, type Value } from '../value.ts';

/** A program that does one thing to each operand. */
function changes(how: Change, spec = ''): Program {
  return (run) => {
    for (const file of run.options(spec).operands) run.change(file, how);
    run.is('write');
  };
}

const rm: Program = (run) => {
  const options = run.options('r|R|recursive');
  for (const file of options.operands) run.change(file, options.has('r') ? 'remove-tree' : 'remove');
  run.is('write');
};

const mkdir: Program = (run) => {
  for (const folder of run.options('m|mode=').operands) {
    run.change(folder, 'create');
    for (let made = run.path(folder); made && made !== '/'; made = path.dirname(made)) run.line.made.add(made);
  }
  run.is('write');
};

const tee: Program = (run) => {
  const options = run.options('a|append');
  run.output = run.contents(literal('-'));
  for (const file of options.operands) {
    run.change(file, options.has('a') ? 'edit' : 'overwrite');
    run.fill(file, run.output, options.has('a'));
  }
  run.is('read');
};

const dd: Program = (run) => {
  const operand = (name: string): Value | undefined => {
    const arg = run.args.findLast(({ text }) => text.startsWith(`${name}=`));
    const value = arg && slice(arg, name.length + 1);
    return value?.text.startsWith('~/') ? concat([literal(run.line.world.home), slice(value, 1)]) : value;
  };
  const output = operand('of');
  run.output = run.contents(operand('if') ?? literal('-'));
  if (output) run.change(output, 'overwrite');
  if (output) run.fill(output, run.output);
  run.is(run.args.every((arg) => arg.gap !== 0) ? 'read' : 'exec');
};

const chmod: Program = (run) => {
  const options = run.options('R|recursive reference= from=');
  // In `chmod -x file` the mode looks like an option.
  const hasMode = options.has('reference') || (run.name === 'chmod' && options.has('r', 'w', 'x'));
  for (const file of options.operands.slice(hasMode ? 0 : 1)) run.change(file, options.has('R') ? 'mode-tree' : 'mode');
  run.is('write');
};

const COPY_OPTIONS = `t|target-directory= T|no-target-directory n|no-clobber r|R|recursive a|archive S|suffix= m|mode=
  o|owner= g|group=`;

/** Each source with the path that it gets. */
export function destinations(run: Invocation, sources: Value[], target: Value, isFolder?: boolean): [Value, Value][] {
  const { line } = run;
  const folder = run.path(target);
  const exists = folder && (line.made.has(folder) || line.world.files.kind(realPlace(folder, line)) === 'folder');
  const goesInside = isFolder ?? (Boolean(exists) || sources.length > 1 || target.text.endsWith('/'));
  return sources.flatMap((source) => {
    const matches = source.glob && goesInside ? expandGlob(run.path(source) ?? '', line) : undefined;
    return (matches?.length ? matches.map(literal) : [source]).map((each): [Value, Value] => {
      const name = isKnown(each) ? { ...each, text: path.basename(each.text) } : { ...unknown(), plain: true };
      return [each, goesInside ? concat([target, name], '/') : target];
    });
  });
}

function copies(run: Invocation, options: Options): [Value, Value][] {
  const folder = options.value('t');
  if (folder) return destinations(run, options.operands, folder, true);
  const [first, ...others] = options.operands;
  const target = others.at(-1) ?? (run.name === 'ln' ? literal('.') : undefined);
  const sources = others.length > 0 ? options.operands.slice(0, -1) : first ? [first] : [];
  return target ? destinations(run, sources, target, options.has('T') ? false : undefined) : [];
}

export function judgeCopy(run: Invocation, source: Value, target: Value): void {
  run.change(target, 'overwrite');
  run.fill(target, run.contents(source));
  judgePrivateTree(run, source);
  judgeArrivals(run, run.path(source), target);
}

/** A folder brings its files along, and one of them may land where an agent looks for its settings. */
function judgeArrivals(run: Invocation, from: string | undefined, target: Value): void {
  const { files, isAgentSettings } = run.line.world;
  const to = run.path(target);
  if (!from || !to) return;
  const written = [...run.line.written.keys()].filter((file) => path.dirname(file) === from);
  const names = [...files.list(from), ...written.map((file) => path.basename(file))];
  run.line.spend('work', names.length / 10);
  for (const file of names.map((name) => path.join(to, name)))
    if (isAgentSettings(file)) run.change(literal(file), 'overwrite');
}

const cp: Program = (run) => {
  const options = run.options(COPY_OPTIONS);
  if (run.name === 'install' && options.has('d')) return mkdir(run);
  for (const [source, target] of copies(run, options)) {
    if (options.has('n')) run.change(target, 'create');
    else judgeCopy(run, source, target);
  }
  run.is(options.has('strip-program') ? 'exec' : 'write');
};

const mv: Program = (run) => {
  const options = run.options(COPY_OPTIONS);
  for (const source of options.operands.slice(0, options.has('t') ? undefined : -1)) run.change(source, 'move');
  for (const [source, target] of copies(run, options)) {
    if (target.text === '/dev/null' || target.text.startsWith('/dev/null/')) run.change(source, 'remove-tree');
    run.change(target, options.has('n') ? 'create' : 'overwrite');
    judgeMove(run, source, target);
    run.fill(target, run.contents(source));
    const [from, to] = [run.path(source), run.path(target)];
    judgeArrivals(run, from, target);
    if (from && to) (run.step.moves ??= []).push({ from, to });
  }
  run.is('write');
};

const ln: Program = (run) => {
  const options = run.options('t|target-directory= T|n|no-target-directory s|symbolic f|force r|relative S|suffix=');
  for (const [source, target] of copies(run, options)) {
    const link = run.path(target);
    const replaces = options.has('f') && link !== undefined && run.line.world.files.kind(link) !== undefined;
    run.change(target, replaces ? 'remove' : 'create');
    // A hard link is the same file under a name that nothing ties to it.
    if (!options.has('s')) run.change(source, 'mode');
    if (!link || !isKnown(source)) continue;
    const base = options.has('s') && !options.has('r') ? path.dirname(link) : (run.scope.cwd ?? '/');
    judgeArrivals(run, path.resolve(base, source.text), target);
    run.line.links.set(link, path.resolve(base, source.text));
  }
  run.is('write');
};

/** The files that a patch given on this line changes. */
export function judgePatch(run: Invocation, patch: Value): void {
  const header = /^(?:\+\+\+ (?:b\/)?|--- (?:a\/)?|\*\*\* (?:(?:Add|Update|Delete) File|Move to): )([^\t\n]+)/gm;
  if (patch.gap !== 0) for (const [, file = ''] of patch.text.matchAll(header)) run.change(literal(file), 'edit');
}

const patch: Program = (run) => {
  const options = run.options('p|strip= i|input= o|output= d|directory= r= F= B= z= D= dry-run');
  const folder = options.value('d');
  if (folder) run.moveTo(folder);
  if (options.has('dry-run')) return run.is('read');
  const [first, second] = options.operands;
  if (run.name === 'patch')
    for (const file of [...(first ? [first] : []), ...options.values('o')]) run.change(file, 'edit');
  else if (first) judgePatch(run, first);
  judgePatch(run, run.contents(options.value('i') ?? second ?? literal('-')));
  run.change(literal('.'), 'create');
  run.is('write');
};

/** An editor that is given files, or a formatter told to write in place. */
function editsWhen(flag: string | undefined, spec: string, skips = 0): Program {
  return (run) => {
    const options = run.options(spec);
    if (flag && !options.has(flag)) return;
    for (const file of options.operands.slice(skips)) if (!file.text.startsWith('+')) run.change(file, 'edit');
  };
}

export const FILE_PROGRAMS: Record<string, Program> = {
  'rm srm': rm,
  'rimraf del-cli trash trash-put': changes('remove-tree'),
  'unlink rmdir': changes('remove'),
  shred(run) {
    const { operands } = run.options('n|iterations= s|size= random-source=');
    for (const file of operands) for (const how of ['overwrite', 'remove'] as const) run.change(file, how);
    run.is('write');
  },
  truncate: changes('overwrite', 's|size= r|reference='),
  sponge: changes('overwrite'),
  'touch mkfifo': changes('create', 'd|date= r|reference= t= m|mode?'),
  'chmod chown chgrp chattr chflags': chmod,
  'cp install ditto': cp,
  'patch apply_patch applypatch': patch,
  'vi vim nvim ex ed nano emacs'(run) {
    editsWhen(undefined, 'c|cmd= u= S= eval=')(run);
    for (const arg of run.args) if (/^[+:]?!/.test(arg.text)) run.absorbGuess(slice(arg, arg.text.indexOf('!') + 1));
  },
  yq: editsWhen('i', 'i|inplace|in-place o= p=', 1),
  sd: editsWhen(undefined, 'f= n=', 2),
  ddrescue(run) {
    const output = run.options('b= c= i= o= r= s=').operands[1];
    if (output && !output.text.includes('=')) run.change(output, 'overwrite');
  },
  mkdir,
  tee,
  dd,
  mv,
  ln,
};
