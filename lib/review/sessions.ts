import { count } from '../cli/output.ts';
import { messageOf } from '../errors.ts';
import type { SessionInfo } from '../journal/list.ts';
import { readJournal } from '../journal/read.ts';
import type { Verdict } from '../marks/marks.ts';
import { tildify } from '../paths.ts';
import { clip, pad, widthOf } from '../terminal/columns.ts';
import { visible } from '../terminal/sanitise.ts';
import { squeezed } from '../text.ts';
import { buildReview } from './model.ts';
import type { Page } from './text.ts';
import type { Badge, SessionView } from './view.ts';
import { dateAndTime, TONES, VERDICTS } from './words.ts';

export interface SessionSummary extends SessionView {
  verdict: Verdict | null;
  badges: Badge[];
  turns: number;
  /** The first that has any text. */
  prompt: string;
}

/** Reads and judges the whole journal, so a list should ask only for the rows that it shows. */
export function summariseSession(session: SessionInfo): SessionSummary | { id: string; problem: string } {
  try {
    const review = buildReview(readJournal(session));
    const { verdict, badges, turns } = review;
    const prompt = turns.find((turn) => turn.prompt)?.prompt.slice(0, 200) ?? '';
    return { ...review.session, verdict, badges, turns: turns.length, prompt };
  } catch (error) {
    return { id: session.id, problem: messageOf(error) };
  }
}

/** Two lines a session: what it was asked, and how it went. */
export function sessionsText(sessions: SessionSummary[], withProject: boolean, { paint, width }: Page): string {
  const agentWidth = Math.min(12, Math.max(...sessions.map(({ agent }) => widthOf(visible(agent)))));
  return sessions
    .map(({ id, updated, agent, prompt, turns, verdict, badges, project }) => {
      const lead = `  ${dateAndTime(updated)}  ${pad(clip(visible(agent), agentWidth), agentWidth)}  `;
      const asked = clip(visible(squeezed(prompt)), width - id.length - widthOf(lead));
      const { sign, style } = verdict ? TONES[VERDICTS[verdict].tone] : { sign: '', style: 'dim' as const };
      const outcome = verdict ? `${sign} ${VERDICTS[verdict].text}` : '';
      const facts = [
        ...badges.filter(({ kind }) => kind !== 'verdict').map(({ text }) => text),
        count(turns, 'turn'),
        ...(withProject ? [tildify(project)] : []),
      ];
      const rest = clip(
        visible((outcome ? ['', ...facts] : facts).join(' · ')),
        width - id.length - 2 - outcome.length,
      );
      const first = `${paint('cyan', id)}${paint('dim', lead)}${asked}`.trimEnd();
      return `${first}\n${pad('', id.length + 2)}${outcome && paint(style, outcome)}${rest}`;
    })
    .join('\n');
}
