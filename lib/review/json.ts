import type { Review, TurnView } from './view.ts';

/** What `tori review --json` prints. Scripts rely on it: fields may be added, and none changed. */
export function reviewJson({ session, verdict, turns, limits, notes }: Review): object {
  return { session, verdict, turns: turns.map(turnJson), limits, notes };
}

function turnJson(turn: TurnView): object {
  return {
    index: turn.index,
    at: turn.at,
    prompt: turn.prompt,
    interrupted: turn.interrupted,
    verdict: turn.verdict,
    settledLater: turn.settledLater,
    changed: turn.changed.map((file) => file.path),
    secrets: turn.secrets.map(({ path, claim, weak }) => ({ path, claim, weak: weak || undefined })),
    blindEdits: turn.blindEdits.map((edit) => edit.path),
    checks: turn.checks.map(({ command, result, ms, why }) => ({ command, result, ms, why })),
    settledBy: turn.settledBy.map(({ command, result, ms, turn }) => ({ command, result, ms, turn })),
    calls: turn.calls,
    notes: turn.notes,
  };
}
