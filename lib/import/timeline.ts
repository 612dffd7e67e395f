import type { Happening } from '../agents/transcript.ts';
import { attempt } from '../errors.ts';
import type { Transcript } from './find.ts';
import { rowsOf } from './rows.ts';

export type Moment = (Happening | { type: 'skipped' }) & { at: number };

/** What happened in a conversation and its subagents, in order of time. Each file keeps its own order. */
export function* timeline(transcripts: Transcript[]): Generator<Moment> {
  const streams = transcripts.map(momentsOf).flatMap((rest) => {
    const first = rest.next();
    return first.done ? [] : { next: first.value, rest };
  });
  while (streams.length > 0) {
    const earliest = streams.reduce((a, b) => (b.next.at < a.next.at ? b : a));
    yield earliest.next;
    const following = earliest.rest.next();
    if (following.done) streams.splice(streams.indexOf(earliest), 1);
    else earliest.next = following.value;
  }
}

function* momentsOf(transcript: Transcript): Generator<Moment> {
  const translator = transcript.format.translate(transcript);
  let at = 0;
  for (const row of rowsOf(transcript.file)) {
    at = Date.parse(String(row?.timestamp)) || at;
    const happenings = row && attempt(() => translator.row(row));
    if (!happenings) yield { type: 'skipped', at };
    else for (const happening of happenings) yield { ...happening, at };
  }
  for (const happening of translator.end()) yield { ...happening, at };
}
