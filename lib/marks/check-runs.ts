// How each check of a command line ended. An exit counts only where it is the check's own.
import type { ResultRecord, StepFact } from '../journal/records.ts';
import type { Check, CheckRun } from './marks.ts';

export interface CheckedLine {
  call: string;
  turn: number;
  start: number;
  steps: StepFact[];
  /** The check that each step is, if any. */
  checks: (Check | undefined)[];
}

type Ending = Pick<CheckRun, 'result' | 'why'>;

/** Assumed not to be what made a chain fail. The empty name is a bare assignment. */
const NEVER_FAILS = new Set(['', 'cd', 'pushd', 'popd', 'export', 'set', 'unset']);
/** These leave the working tree's files as they are. */
const GIT_BOOKKEEPING = new Set(['add', 'commit', 'push', 'fetch', 'tag', 'branch']);
const STASHES = /^git (-C .+ )?stash( (push|save|-\S*)( |$)|$)/;
const UNSTASHES = /^git (-C .+ )?stash (pop|apply)\b/;
const SWITCHES = /^git (-C .+ )?(checkout|switch) (?!(-q )?-[bBcC] )/;

export function checkRuns(line: CheckedLine, result: ResultRecord | undefined, ms: number | undefined): CheckRun[] {
  const { call, turn, start, steps, checks } = line;
  const runs: CheckRun[] = [];
  let chain: CheckRun | undefined;
  for (let index = 0; index < steps.length; index++) {
    const check = checks[index];
    if (!check || neverRan(line, index, result) || ranOnOtherCode(steps, index)) continue;
    const ending = check.folder === undefined ? unseen('its folder is not known') : endingOf(line, index, result);
    const command = (steps[index] as StepFact).words.join(' ');
    const failedWithLine = ending.result === 'failed' && ownExit(result, index) === undefined;
    if (failedWithLine && chain) {
      chain.command += ` && ${command}`;
      chain.checks.push(check);
      continue;
    }
    const run = {
      command,
      result: ending.result,
      why: ending.why,
      ms,
      call,
      checks: [check],
      turn,
      start,
      step: index,
    };
    runs.push(run);
    if (failedWithLine) chain = run;
  }
  return runs;
}

/** The last command of the line, other than a check, that may have changed files. -1 when there is none. */
export function lastWriter({ steps, checks }: CheckedLine): number {
  return steps.findLastIndex(
    ({ writes, words: [program, verb = ''] }, index) =>
      writes &&
      !checks[index] &&
      !(program === 'tee' && checks[index - 1]) &&
      !(program === 'git' && GIT_BOOKKEEPING.has(verb)),
  );
}

function endingOf({ steps, checks }: CheckedLine, index: number, result: ResultRecord | undefined): Ending {
  const step = steps[index] as StepFact;
  const own = ownExit(result, index);
  if (own !== undefined) return fromExit(own, step);
  if (!result) return unseen('it had not ended');
  if (result.status === 'background') return unseen('it was left running in the background');
  if (result.status === 'interrupted') return unseen('it was interrupted or timed out');
  if (step.exit !== 'own') return unseen("the line's exit was another command's");
  if (result.exit === undefined) return unseen('the agent reported no exit code');
  const couldFail = (other: StepFact, at: number): boolean =>
    other.exit === 'own' && !checks[at] && ownExit(result, at) !== 0 && !NEVER_FAILS.has(other.words[0] ?? '');
  if (result.exit !== 0 && steps.some(couldFail)) return unseen('another command of the line may be what failed');
  return fromExit(result.exit, step);
}

function fromExit(code: number, { wrappers = [] }: StepFact): Ending {
  if (code === 0) return { result: 'passed' };
  const timed = wrappers.some(([program = '']) => /(^|\/)g?timeout$/.test(program));
  if (timed && (code === 124 || code === 137)) return unseen('it timed out');
  // SIGINT and SIGTERM.
  return code < 0 || code === 130 || code === 143 ? unseen('it was interrupted') : { result: 'failed' };
}

/** In `a && b`, once `a` was seen to fail, `b` did not start. */
function neverRan({ steps }: CheckedLine, index: number, result: ResultRecord | undefined): boolean {
  if (!result?.exits || !result.exit || ownExit(result, index) !== undefined) return false;
  return steps.some((step, at) => at < index && step.exit === 'own' && Boolean(ownExit(result, at)));
}

/** `git stash && npm test; git stash pop` tests what was there before, and not what the turn leaves behind. */
function ranOnOtherCode(steps: StepFact[], index: number): boolean {
  const lines = steps.map(({ words }) => words.join(' '));
  const [before, after] = [lines.slice(0, index), lines.slice(index + 1)];
  const isOut = (away: RegExp, back: RegExp): boolean =>
    away.test(before.findLast((line) => away.test(line) || back.test(line)) ?? '') &&
    after.some((line) => back.test(line));
  return isOut(STASHES, UNSTASHES) || isOut(SWITCHES, SWITCHES);
}

function ownExit(result: ResultRecord | undefined, index: number): number | undefined {
  return result?.exits?.[index] ?? undefined;
}

function unseen(why: string): Ending {
  return { result: 'unseen', why };
}
