// Pieces that several screens show.
import type { Clue } from '../lib/review/filters.ts';
import type { FollowedSession } from '../lib/review/follow.ts';
import type { Badge } from '../lib/review/view.ts';
import { dateAndTime, TONES } from '../lib/review/words.ts';
import { tildify } from '../lib/paths.ts';
import { fit, type Line } from './line.ts';

export function badgeLine({ tone, text, detail }: Pick<Badge, 'tone' | 'text' | 'detail'>): Line {
  const { sign, style } = TONES[tone];
  const name: Line = [[`${sign} ${text}`, style]];
  return detail ? [...name, [`  ${detail}`]] : name;
}

export function clueLine({ tone, text, evidence }: Clue): Line {
  return badgeLine({ tone, text, detail: evidence });
}

export function titleBar(title: Line, width: number, right: Line = []): Line {
  return fit([[' tori', 'cyan', 'bold'], ['  '], ...title], width, right.length > 0 ? [...right, [' ']] : []);
}

export function sessionBar({ review: { session }, running }: FollowedSession, width: number): Line {
  const title: Line = [[shortPath(session.project, width - 52), 'bold'], [` · ${session.agent} · ${session.id}`]];
  return titleBar(title, width, [running ? ['● running', 'green'] : [dateAndTime(session.started), 'dim']]);
}

/** A long path loses its start, since its end tells more. */
export function shortPath(path: string, columns: number): string {
  const whole = tildify(path);
  const start = whole.indexOf('/', whole.length - columns + 1);
  return whole.length <= columns ? whole : `…${whole.slice(start < 0 ? whole.lastIndexOf('/') : start)}`;
}

/** `14:05`, or with `seconds` `14:05:09`. */
export function clock(at: number, seconds: boolean = false): string {
  return dateAndTime(at).slice(11) + (seconds ? `:${String(Math.floor(at / 1000) % 60).padStart(2, '0')}` : '');
}

/** `5 min ago`, and after a day the date. */
export function age(at: number): string {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  if (minutes >= 24 * 60) return dateAndTime(at).slice(0, 10);
  return minutes < 1 ? 'just now' : minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

/** Lines of advice for a list with nothing in it. A line with a command has it first. */
export function advice(lead: string, ...commands: [command: string, what: string][]): Line[] {
  const width = Math.max(0, ...commands.map(([command]) => command.length));
  return [
    [[`  ${lead}`]],
    [],
    ...commands.map(([command, what]): Line => [[`    ${command.padEnd(width)}`, 'cyan'], [`   ${what}`]]),
  ];
}
