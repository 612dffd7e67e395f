// The git commands that change the working tree, the index or the refs.
import path from 'node:path';
import { display, realPlace, zoneOf } from '../../effects/places.ts';
import { searchTree } from '../../effects/reach.ts';
import type { Target } from '../../facts.ts';
import type { Invocation } from '../../invocation.ts';
import { runNested, runScript } from '../../nested.ts';
import { Options } from '../../options.ts';
import { concat, literal } from '../../value.ts';
import { judgePatch } from '../files.ts';
import type { GitCommand } from './index.ts';
import { changeRepository, discard, workingTrees } from './repository.ts';

/** A subcommand that changes only what git can take back, unless `judge` finds more. */
function writes(
  spec: string,
  judge?: (run: Invocation, options: Options) => void,
  kind: 'write' | 'exec' = 'write',
): GitCommand {
  return (run, args) => {
    run.is(kind);
    judge?.(run, new Options(args, spec));
  };
}

const checkout = writes('b= B= orphan= f|force p|patch pathspec-from-file= conflict= ours theirs', (run, options) => {
  const { operands, dashes } = options;
  const [first] = operands;
  const isPath =
    first &&
    (first.glob || first.listed || /^:|\*/.test(first.text) || run.line.world.files.kind(run.path(first) ?? ''));
  const makesBranch = options.has('b', 'B', 'orphan');
  const paths = makesBranch ? [] : operands.slice(dashes ?? (isPath || options.has('ours', 'theirs') ? 0 : 1));
  if (options.has('f', 'p', 'pathspec-from-file') || paths.length > 0) discard(run, 'git-discard', ['tracked'], paths);
  if (options.has('B')) discard(run, 'git-refs', ['refs']);
});

const restore = writes(
  'S|staged W|worktree s|source= p|patch pathspec-from-file= conflict= U|unified= inter-hunk-context=',
  (run, options) => {
    const hasPaths = options.operands.length > 0 || options.has('p', 'pathspec-from-file');
    if (hasPaths && (options.has('W') || !options.has('S'))) discard(run, 'git-discard', ['tracked'], options.operands);
  },
);

const clean = writes('n|dry-run f|force e|exclude=', (run, options) => {
  if (options.has('n')) return;
  const parts: Target['part'][] = options.has('X')
    ? ['ignored']
    : options.has('x')
      ? ['untracked', 'ignored']
      : ['untracked'];
  // A path inside an ignored folder takes that whole folder with it, so paths do not narrow what is ignored.
  const paths = parts.includes('ignored') ? [] : options.operands.length > 0 ? options.operands : [literal('.')];
  discard(run, 'git-clean', parts, paths);
  const forces = run.args.flatMap(({ text }) => text.match(/^--f|(?<=^-[a-zA-Z]{0,8})f/g) ?? []).length;
  for (const { top } of forces > 1 ? workingTrees(run) : []) {
    const nested = searchTree(top, run.line, (name) => name === '.git').found.find(
      (file) => path.dirname(file) !== top,
    );
    if (nested) run.flag('repository', display(path.dirname(nested), run.line));
  }
});

const worktree = writes('f|force b= B= reason=', (run, options) => {
  const [verb, folder] = options.operands;
  const place = folder && run.path(folder);
  if (verb?.text === 'add' && place) run.line.made.add(place);
  if (verb?.text !== 'remove' || !options.has('f')) return;
  if (!place || zoneOf(realPlace(place, run.line), run.line) !== 'temp')
    changeRepository(run, 'git-worktree', folder?.text);
});

const submodule: GitCommand = (run, args) => {
  const [verb, ...rest] = new Options(args, '', true).operands;
  const forced = new Options(rest, 'f|force').has('f');
  if (verb?.text === 'foreach') run.absorb(() => runScript(run, concat(new Options(rest, '', true).operands, ' ')));
  if (verb?.text === 'deinit' && forced) changeRepository(run, 'git-worktree', 'a submodule');
  if (verb?.text === 'update' && forced) discard(run, 'git-discard', ['all']);
};

const sequence = writes(
  'abort skip x|exec= m|message=',
  (run, options) => {
    if (options.has('abort', 'skip')) discard(run, 'git-discard', ['tracked']);
    if (run.step.ruleWords[1] === 'rebase')
      for (const code of options.values('x')) run.absorb(() => runScript(run, code));
  },
  'exec',
);

const gc = writes('prune? expire-unreachable? a|A d', (run, options) => {
  const expiry = options.value('prune')?.text ?? run.args.find(({ text }) => /^gc\.\w*expire\w*=/i.test(text))?.text;
  const dropsUnreachable = run.step.ruleWords[1] === 'repack' && options.has('a') && options.has('d');
  if ((expiry && !/never|weeks|months/.test(expiry)) || dropsUnreachable) changeRepository(run, 'git-recovery');
});

export const CHANGING_COMMANDS: Record<string, GitCommand> = {
  'add update-index mktree write-tree commit-tree notes rerere sparse-checkout symbolic-ref hash-object pack-refs':
    writes(''),
  commit: writes('', undefined, 'exec'),
  'merge rebase cherry-pick revert am': sequence,
  'gc repack': gc,
  checkout,
  restore,
  clean,
  worktree,
  submodule,
  switch: writes('force|f|discard-changes c|create= C|force-create=', (run, options) => {
    if (options.has('f')) discard(run, 'git-discard', ['tracked']);
    else if (options.has('C')) discard(run, 'git-refs', ['refs']);
  }),
  reset: writes('hard merge', (run, options) => {
    if (options.has('hard', 'merge')) discard(run, 'git-discard', ['tracked']);
  }),
  'read-tree checkout-index': writes('f|force reset', (run, options) => {
    if (options.has('f') || (options.has('reset') && options.has('u'))) discard(run, 'git-discard', ['tracked']);
  }),
  rm: writes('cached n|dry-run', (run, options) => {
    if (!options.has('cached', 'n')) discard(run, 'delete', ['tracked'], options.operands);
  }),
  mv(run, args) {
    run.is('write');
    run.absorb(() => runNested(run, [literal('mv'), ...args]));
  },
  branch: writes('d|delete f|force u|set-upstream-to=', (run, options) => {
    if (options.has('d', 'D', 'f', 'M', 'C')) discard(run, 'git-refs', ['refs']);
  }),
  'tag replace': writes('d|delete f|force m|message= F|file=', (run, options) => {
    if (options.has('d', 'f')) discard(run, 'git-refs', ['refs']);
  }),
  'update-ref': writes('', (run) => discard(run, 'git-refs', ['refs'])),
  stash: writes('m|message=', (run, { operands: [verb] }) => {
    if (/^(drop|clear)$/.test(verb?.text ?? '')) discard(run, 'git-refs', ['refs']);
  }),
  apply: writes('', (run, { operands }) => judgePatch(run, run.contents(operands[0] ?? literal('-')))),
  init: writes('b|initial-branch= template=', (run, { operands: [folder] }) => {
    if (folder) run.line.made.add(run.path(folder) ?? '');
  }),
  'archive format-patch': writes('o|output|output-directory=', (run, options) => {
    for (const file of options.values('o'))
      run.change(file, run.step.ruleWords[1] === 'archive' ? 'overwrite' : 'create');
  }),
  bisect(run, [verb, ...words]) {
    if (verb?.text === 'run' && words.length > 0) run.absorb(() => runNested(run, words));
  },
};
