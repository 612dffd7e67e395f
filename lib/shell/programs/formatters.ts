// Formatters and fixers rewrite the files that they are given.
import { liesOutside } from '../effects/places.ts';
import type { Invocation } from '../invocation.ts';
import { PatternTable } from '../pattern.ts';

const REWRITES = [
  'prettier -w|--write',
  'eslint|stylelint|oxlint|ruff|biome --fix|--write',
  'gofmt|goimports|shfmt -w',
  'clang-format|autopep8|yapf -i|--in-place',
  'rubocop -a|-A|--autocorrect|--autocorrect-all',
  'black|isort|rustfmt !--check|--check-only|--diff',
  'ruff format !--check|--diff',
];
const OPTIONS = 'c|config= config-path= ignore-path= cache-location= cache-dir= settings-path= plugin= rulesdir=';

let table: PatternTable<true> | undefined;

/** In the project a snapshot covers them like any other program, so only paths outside it count. */
export function judgeFormatter(run: Invocation): void {
  table ??= new PatternTable(
    REWRITES.map((pattern) => [pattern, true] as const),
    false,
  );
  if (!table.has(run.name) || table.match(run.name, run.step.ruleWords.slice(1)).length === 0) return;
  for (const operand of run.options(OPTIONS).operands) if (liesOutside(operand, run)) run.change(operand, 'edit');
}
