import { tildify } from '../../lib/paths.ts';
import type { FollowedSession } from '../../lib/review/follow.ts';
import { dateAndTime, sessionFacts } from '../../lib/review/words.ts';
import type { App } from '../app.ts';
import type { Line } from '../line.ts';
import { badgeLine } from '../parts.ts';
import { folded, showPage } from '../sheets.ts';

export function showAbout(app: App, { review, running, settings }: FollowedSession): void {
  const { session, badges, assurances, limits, notes } = review;
  const section = (title: string, texts: string[]): Line[] =>
    texts.length > 0 ? [[], [[title, 'bold']], ...texts.map((text): Line => [[`  - ${text}`]])] : [];
  const ending = running ? 'Still running' : session.exit === null ? 'No exit seen' : `Exited with ${session.exit}`;
  const lines: Line[] = [
    [[`${session.agent} in ${tildify(session.project)}`]],
    [[`${dateAndTime(session.started)} to ${dateAndTime(session.updated)}. ${ending}.`]],
    [[sessionFacts(review).join(' · ')]],
    [],
    ...badges.map(badgeLine),
    ...assurances.map((text): Line => [[text]]),
    ...section('What tori could not see', limits),
    ...section('Notes', notes),
    ...section('Settings', [...new Set([...settings.problems, settings.damaged ?? []].flat())]),
  ];
  showPage(app, `Session ${session.id}`, folded(lines));
}
