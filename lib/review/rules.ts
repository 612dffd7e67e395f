import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SessionRecord } from '../journal/records.ts';
import { DEFAULT_CHECKS } from '../marks/default-checks.ts';
import type { MarkerOptions } from '../marks/marker.ts';
import { checkListFor } from '../project/check-list.ts';
import { isSecretFile } from '../secrets/files.ts';
import type { Settings } from '../settings/settings.ts';

/** Today's lists for a session. Each answer is remembered, so they are made anew for each review or live turn. */
export function markerOptions(header: SessionRecord, settings: Settings): MarkerOptions {
  const { project, projectMain } = header;
  return {
    project,
    watched: header.imported === undefined,
    isSecret: remembered((file) => isSecretFile(file, settings.secretWatch.patterns)),
    checkList: remembered((folder) => {
      // A worktree that has been removed is judged by its project's list.
      const here = existsSync(project) ? folder : path.join(projectMain, path.relative(project, folder));
      return checkListFor(here) ?? DEFAULT_CHECKS;
    }),
  };
}

const MOST_REMEMBERED = 10_000;

function remembered<Answer>(ask: (key: string) => Answer): (key: string) => Answer {
  const answers = new Map<string, Answer>();
  return (key) => {
    if (answers.size > MOST_REMEMBERED) answers.clear();
    if (!answers.has(key)) answers.set(key, ask(key));
    return answers.get(key) as Answer;
  };
}
