// The git commands that only read.
import { isWithin } from '../../../paths.ts';
import type { Invocation } from '../../invocation.ts';
import { list, Options } from '../../options.ts';
import { literal, unknown, type Value } from '../../value.ts';
import { couldBeOption, listedUnder } from '../readers.ts';

const ALWAYS = new Set(
  list(`status log show diff whatchanged blame annotate shortlog describe rev-parse rev-list merge-base name-rev ls-files
    ls-tree cat-file for-each-ref show-ref show-branch diff-tree diff-files diff-index range-diff grep check-ignore
    check-attr check-ref-format check-mailmap count-objects fsck cherry var version help verify-commit verify-tag
    verify-pack show-index patch-id stripspace merge-tree fast-export`),
);

const HAS_NO_ACTING_OPTION =
  /^(cat-file|ls-tree|ls-files|rev-parse|merge-base|name-rev|describe|show-ref|check-ignore|check-attr|cherry)$/;

/** Commands that read when their first operand, or the lack of one, fits. */
const BY_OPERAND: Record<string, RegExp> = {
  stash: /^(list|show)$/,
  worktree: /^list$/,
  remote: /^(get-url)?$/,
  reflog: /^(?!(expire|delete|drop|write)$)/,
  notes: /^(list|show|get-ref)?$/,
  submodule: /^(status|summary)?$/,
  bisect: /^(log|terms)$/,
  bundle: /^(verify|list-heads)$/,
  lfs: /^(status|ls-files|env|version)$/,
  rerere: /^(status|diff|remaining)$/,
  'sparse-checkout': /^list$/,
};

const LISTS = 'l|list contains no-contains merged no-merged points-at show-current';
const CHANGES_REF = 'd|D|delete m|M|move c|C|copy f|force u|set-upstream-to unset-upstream edit-description';

export function isKnownQuery(command: string): boolean {
  return ALWAYS.has(command) || Object.hasOwn(BY_OPERAND, command);
}

/** Whether the command only reads, in which case it is judged here. */
export function judgeQuery(run: Invocation, command: string, args: Value[]): boolean {
  if (!isQuery(command, args)) return false;
  const options = new Options(args, 'output= open-files-in-pager? ext-diff lost-found web format|pretty? S= G= O?');
  for (const file of options.values('output')) run.change(file, 'overwrite');
  const startsProgram =
    options.has('open-files-in-pager', 'ext-diff', 'web') || (command === 'grep' && options.has('O'));
  run.is(
    startsProgram || (couldBeOption(args) && !HAS_NO_ACTING_OPTION.test(command))
      ? 'exec'
      : options.has('lost-found')
        ? 'write'
        : 'read',
  );

  const { cwd } = run.scope;
  const { project } = run.line.world;
  if (command === 'rev-parse' && options.has('show-toplevel') && cwd && isWithin(cwd, project)) {
    run.output = literal(project);
  } else if (command === 'rev-parse' && args.some(({ text }) => /^--(git-|show-|absolute|path)/.test(text))) {
    run.output = unknown();
  } else if (command === 'ls-files' || options.has('name-only') || (command === 'grep' && options.has('l'))) {
    run.output = { ...run.output, items: [listedUnder(literal('.'), 'work')] };
  } else if (
    /^(rev-parse|rev-list|merge-base|branch|describe|for-each-ref|symbolic-ref|tag)$/.test(command) ||
    /^%[Hh]/.test(options.value('format')?.text ?? '')
  ) {
    run.output = { ...unknown(), plain: true };
  }
  return true;
}

function isQuery(command: string, args: Value[]): boolean {
  if (ALWAYS.has(command)) return true;
  if (/^(add|rm|clean)$/.test(command)) {
    const given = new Options(args, 'n|dry-run e|exclude|edit= i|interactive p|patch pathspec-from-file= chmod=');
    return given.has('n') && !given.has('e', 'i', 'p');
  }
  const options = new Options(args, `${LISTS} ${CHANGES_REF} sort= format= v|verify`);
  const [first, second] = options.operands;
  if (Object.hasOwn(BY_OPERAND, command)) return BY_OPERAND[command]?.test(first?.text ?? '') === true;
  if (command === 'symbolic-ref') return !second && !options.has('d');
  if (command === 'hash-object') return !options.has('w');
  if (command === 'apply') return options.has('check', 'stat', 'numstat', 'summary') && !options.has('apply');
  if (command !== 'branch' && command !== 'tag') return false;
  const lists = options.has('l', 'contains', 'no-contains', 'merged', 'no-merged', 'points-at');
  const changes = options.has('d', 'm', 'c', 'f', 'u', 'unset-upstream', 'edit-description');
  return !changes && (!first || lists || (command === 'tag' && options.has('n', 'v')));
}
