import type { CheckRun, SecretMark, Standing, TurnMarks } from '../marks/marks.ts';
import { isFresh, runsOf } from '../marks/verdicts.ts';
import { projectRelative } from '../paths.ts';
import type { Settings } from '../settings/settings.ts';
import type { Badge, CheckView, TurnView } from './view.ts';
import { BLIND_EVIDENCE, blindBadge, SECRET_EVIDENCE, secretBadge, verdictBadge } from './words.ts';

/** What the journal says of a turn, apart from its marks. */
export type TurnStory = Pick<TurnView, 'at' | 'prompt' | 'snapshot' | 'interrupted' | 'calls' | 'notes' | 'changes'>;

/** A mark that is switched off is left out here, and nowhere earlier, so that switching it on shows it again. */
export function turnView(
  turn: TurnMarks,
  story: TurnStory,
  standing: Standing,
  project: string,
  settings: Settings,
): TurnView {
  const relative = (file: string): string => projectRelative(file, project);
  const verifying = settings.verification.enabled;
  const blind = settings.blindEdits.enabled ? turn.blindEdits : [];
  const blindPaths = new Set(blind.map((edit) => edit.path));
  const checkView = (run: CheckRun): CheckView => {
    const { command, result, why, ms, call } = run;
    return { command, result, why, ms, call, turn: run.turn, stale: !isFresh(run, turn.edits) };
  };
  return {
    index: turn.index,
    ...story,
    verdict: verifying ? standing.verdict : null,
    settledLater: verifying && standing.settledBy.length > 0,
    badges: turnBadges(turn, standing, project, settings),
    changed: Array.from(turn.changed, ([file, code]) => ({ path: relative(file), code, blind: blindPaths.has(file) })),
    secrets: (settings.secretWatch.enabled ? firstOfEach(turn.secrets) : []).map(({ path, claim, how, call }) => ({
      path: relative(path),
      claim,
      evidence: SECRET_EVIDENCE[how],
      call,
      weak: call === undefined && how !== 'mention',
    })),
    blindEdits: blind.map(({ path, call }) => ({
      path: relative(path),
      evidence: call === undefined ? BLIND_EVIDENCE.weak : BLIND_EVIDENCE.call,
      call,
      weak: call === undefined,
    })),
    checks: verifying ? runsOf(turn).map(checkView) : [],
    settledBy: verifying ? standing.settledBy.map(checkView) : [],
  };
}

export function turnBadges(turn: TurnMarks, standing: Standing, project: string, settings: Settings): Badge[] {
  return [...(settings.verification.enabled ? verdictBadge(standing) : []), ...fileBadges([turn], project, settings)];
}

/** The secret and blind-edit badges of these turns together. */
export function fileBadges(turns: TurnMarks[], project: string, settings: Settings): Badge[] {
  const secrets = settings.secretWatch.enabled ? turns.flatMap((turn) => turn.secrets) : [];
  const blind = settings.blindEdits.enabled ? turns.flatMap((turn) => turn.blindEdits) : [];
  return [
    ...secretBadge(firstOfEach(secrets).map(({ path, claim }) => ({ path: projectRelative(path, project), claim }))),
    ...blindBadge(blind.map(({ path }) => projectRelative(path, project))),
  ];
}

function firstOfEach(marks: SecretMark[]): SecretMark[] {
  const listed = new Set<string>();
  return marks.filter(({ claim, path }) => !listed.has(claim + path) && listed.add(claim + path));
}
