import type { JournalRecord, RunRecord, SessionRecord } from '../journal/records.ts';
import { createMarker } from '../marks/marker.ts';
import type { Standing, TurnMarks } from '../marks/marks.ts';
import { loadSettings, type Settings } from '../settings/settings.ts';
import { markerOptions } from './rules.ts';
import { type TurnStory, turnView } from './turn-view.ts';
import type { Badge, CallView, Review, SessionView, TurnView } from './view.ts';
import { blindBadge, secretBadge, tallyBadge, worstOf } from './words.ts';

/** Judges a whole journal by today's settings. */
export function buildReview(records: JournalRecord[], settings: Settings = loadSettings()): Review {
  const header = records[0] as SessionRecord;
  const marker = createMarker(markerOptions(header, settings));
  const stories = new Map<TurnMarks, TurnStory>();
  const calls = new Map<string, CallView>();
  const notes: string[] = [];
  for (const record of records) {
    const turn = marker.add(record);
    if (!turn) {
      if (record.type === 'note') notes.push(record.text);
      continue;
    }
    let story = stories.get(turn);
    if (!story) {
      story = { at: record.at, prompt: '', interrupted: false, calls: [], notes: [], changes: [] };
      stories.set(turn, story);
    }
    tell(story, record, calls);
  }

  const now = marker.current ? marker.verdicts.now(marker.current) : new Map<TurnMarks, Standing>();
  const turns = Array.from(stories, ([turn, story]) =>
    turnView(turn, story, now.get(turn) ?? marker.verdicts.before(turn), header.project, settings),
  );
  const runs = records.filter((record) => record.type === 'run');
  const tally = { failed: 0, unverified: 0, verified: 0 };
  for (const { verdict } of turns) if (verdict) tally[verdict]++;
  const verdict = worstOf(tally);
  const badges: Badge[] = [
    ...tallyBadge(tally),
    ...secretBadge(turns.flatMap((turn) => turn.secrets)),
    ...blindBadge(turns.flatMap((turn) => turn.blindEdits.map((edit) => edit.path))),
  ];
  return {
    session: sessionView(header, runs, records),
    verdict,
    badges,
    turns,
    assurances: assurances(badges, turns, settings),
    limits: [...new Set(runs.flatMap((run) => run.limits))],
    notes,
  };
}

function tell(story: TurnStory, record: JournalRecord, calls: Map<string, CallView>): void {
  switch (record.type) {
    case 'turn':
      story.prompt = record.prompt;
      story.snapshot = record.snapshot;
      break;
    case 'call': {
      const { id, at, tool, name, summary, decision, reason, declined, subagent, hazards } = record;
      const status = decision === 'deny' ? 'denied' : decision === 'ask' ? 'rejected' : 'unknown';
      const call: CallView = {
        id,
        at,
        tool,
        name,
        summary,
        class: record.class,
        decision,
        reason,
        declined,
        subagent,
        hazards,
        status,
        exit: undefined,
        ms: undefined,
      };
      calls.set(id, call);
      story.calls.push(call);
      break;
    }
    case 'result': {
      const call = calls.get(record.id);
      if (!call || call.status === 'denied') break;
      call.status = record.status;
      call.exit = record.exit ?? call.exit;
      call.ms = record.ms ?? call.ms;
      break;
    }
    case 'taint': {
      const call = calls.get(record.id);
      if (call) call.taint ??= record.source;
      else story.notes.push(`The session was tainted by ${record.source}.`);
      break;
    }
    case 'change':
      story.changes.push(record);
      break;
    case 'turn-end':
      story.interrupted ||= record.interrupted === true;
      break;
    case 'untaint':
      story.notes.push('The taint was cleared.');
      break;
    case 'cleared':
      story.notes.push("The agent's context was cleared, so no file counts as seen from here on.");
      break;
    case 'note':
      story.notes.push(record.text);
  }
}

function sessionView(header: SessionRecord, runs: RunRecord[], records: JournalRecord[]): SessionView {
  const last = records.findLast(({ type }) => type === 'exit' || type === 'run');
  return {
    id: header.id,
    agent: header.agent,
    project: header.project,
    trusted: runs.length > 0 && runs.every((run) => run.trusted),
    tainted: records.findLast(({ type }) => type === 'taint' || type === 'untaint')?.type === 'taint',
    unattended: runs.some((run) => run.unattended),
    auto: runs.some((run) => run.auto),
    imported: header.imported !== undefined,
    started: header.at,
    updated: records.at(-1)?.at ?? header.at,
    exit: last?.type === 'exit' ? last.code : null,
  };
}

function assurances(badges: Badge[], turns: TurnView[], settings: Settings): string[] {
  const say = (kind: Badge['kind'], on: boolean, name: string, nothing: string): string[] =>
    !on ? [`${name} is switched off.`] : badges.some((badge) => badge.kind === kind) ? [] : [nothing];
  const edited = turns.some((turn) => turn.changed.length > 0);
  return [
    ...say('verdict', settings.verification.enabled, 'Verification', 'No change to code seen.'),
    ...say('secret', settings.secretWatch.enabled, 'Secret watch', 'No secret read seen.'),
    ...(edited ? say('blind', settings.blindEdits.enabled, 'The blind-edit mark', 'No blind edit seen.') : []),
  ];
}
