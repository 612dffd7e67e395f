// Age is counted in the days on which tori was used. A clock that jumps by years then ages nothing by more than a day.
import * as v from 'valibot';
import { statePath } from '../paths.ts';
import { getJson, putJson } from '../stored/files.ts';

export const DAY_MS = 24 * 3600 * 1000;
const MOST_DAYS = 10_000;
const DAYS = v.object({ days: v.array(v.pipe(v.number(), v.integer())) });

const daysFile = (): string => statePath('days.json');

/** Counts today as a day of use. False if it is already the latest. */
export function noteToday(): boolean {
  const [days, today] = [daysOfUse(), Math.floor(Date.now() / DAY_MS)];
  if (days.at(-1) === today) return false;
  putJson(daysFile(), { days: [...days.filter((day) => day !== today), today].slice(-MOST_DAYS) });
  return true;
}

/** What was written before this time has been followed by more than `count` days of use. */
export function daysAgo(count: number): number {
  const days = daysOfUse();
  // The least, since the clock may have been set back in between.
  return days.length > count ? Math.min(...days.slice(-count - 1), Date.now() / DAY_MS) * DAY_MS : -Infinity;
}

/** Days since 1970, in the order in which they came. A damaged list starts again, which only keeps things longer. */
function daysOfUse(): number[] {
  return getJson(daysFile(), DAYS)?.days ?? [];
}
