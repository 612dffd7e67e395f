// The marks of a running session, for the agent's own screen and for the last words at exit.
import { count } from '../cli/output.ts';
import type { JournalRecord, SessionRecord } from '../journal/records.ts';
import { matchCheck } from '../marks/check-match.ts';
import { createMarker, type Marker } from '../marks/marker.ts';
import type { TurnMarks, Verdict } from '../marks/marks.ts';
import { realPath } from '../paths.ts';
import { loadSettings } from '../settings/settings.ts';
import type { Step } from '../shell/facts.ts';
import { visible } from '../terminal/sanitise.ts';
import { shorten } from '../text.ts';
import { markerOptions } from './rules.ts';
import { fileBadges, turnBadges, turnView } from './turn-view.ts';
import type { Badge, TurnView } from './view.ts';
import { checkNames, SETTLED_LATER, some, tallyBadge, verdictBadge, VERDICTS } from './words.ts';

export interface LiveMarks {
  add(record: JournalRecord): void;
  /** Whether a command is a check by the list in force. */
  isCheck(step: Step): boolean;
  /** The current turn's badges on one line, with the earlier turns that it settled or cut short. */
  badges(): string | undefined;
  /** The current turn, for the agent itself. */
  turn(): Pick<TurnView, 'index' | 'verdict' | 'badges' | 'changed' | 'secrets' | 'blindEdits' | 'checks'> | undefined;
  /** Two or three lines on the whole session. */
  summary(): string;
}

const LONGEST_DETAIL = 70;
const MOST_UNSHOWN = 5;

/** `earlier` is the journal so far, which for a new session is its header alone. */
export function watchMarks(earlier: JournalRecord[]): LiveMarks {
  const header = earlier[0] as SessionRecord;
  let applied = loadSettings();
  let options = markerOptions(header, applied);
  const marker = createMarker({
    ...options,
    isSecret: (file) => options.isSecret(file),
    checkList: (folder) => options.checkList(folder),
  });
  let calls = 0;
  let declined = { count: 0, first: new Set<string>() };
  /** Turns that were interrupted, or cut short by the next prompt, so that their badges were never shown. */
  let unshown: TurnMarks[] = [];
  let shown = true;
  const take = (record: JournalRecord): void => {
    if (record.type === 'turn')
      unshown = shown || !marker.current ? [] : [...unshown, marker.current].slice(-MOST_UNSHOWN);
    if (record.type === 'turn') shown = false;
    else if (record.type === 'run' || (record.type === 'turn-end' && !record.interrupted)) shown = true;
    marker.add(record);
    if (record.type === 'run') declined = { count: 0, first: new Set() };
    if (record.type !== 'call') return;
    calls++;
    if (record.declined && ++declined.count <= 2) declined.first.add(shorten(record.summary, 30));
  };
  earlier.forEach(take);

  return {
    add(record) {
      const settings = record.type === 'turn' || record.type === 'call' ? loadSettings() : applied;
      if (record.type === 'turn' || settings !== applied) options = markerOptions(header, settings);
      applied = settings;
      take(record);
    },
    isCheck({ words, wrappers, cwd, exit }) {
      const step = { words, wrappers, cwd: cwd === undefined ? null : realPath(cwd), exit };
      return matchCheck(step, header.project, options) !== undefined;
    },
    badges() {
      const turn = marker.current;
      const settings = loadSettings();
      if (!turn) return undefined;
      const standings = marker.verdicts.now(turn);
      const badgesOf = (each: TurnMarks): string[] =>
        turnBadges(each, standings.get(each) ?? marker.verdicts.before(each), header.project, settings).map(inline);
      const earlier = unshown.flatMap((each) => badgesOf(each).map((badge) => `${badge} (turn ${each.index})`));
      const later = settings.verification.enabled ? settled(marker, turn, unshown) : [];
      return visible([...badgesOf(turn), ...earlier, ...later].join(' · ')) || undefined;
    },
    turn() {
      const turn = marker.current;
      const standing = turn && marker.verdicts.now(turn).get(turn);
      const story = { at: 0, prompt: '', interrupted: false, calls: [], notes: [], changes: [] };
      return turn && standing && turnView(turn, story, standing, header.project, loadSettings());
    },
    summary() {
      const settings = loadSettings();
      const turns = marker.current?.index ?? 0;
      const marks = [
        ...(settings.verification.enabled ? sessionVerdict(marker) : []),
        ...fileBadges([...marker.marked], header.project, settings),
      ].map(inline);
      const names = [...declined.first].join(', ') + (declined.count > 2 ? ', …' : '');
      return [
        marks.join(' · ') || 'No marks.',
        ...(declined.count > 0 ? [`${count(declined.count, 'call')} declined with nobody there to ask: ${names}`] : []),
        `${count(turns, 'turn')}, ${count(calls, 'call')}. To see them: tori review ${header.id}`,
      ]
        .map(visible)
        .join('\n');
    },
  };
}

/** A session of one turn has room to name its check. */
function sessionVerdict({ current, verdicts }: Marker): Badge[] {
  if (!current) return [];
  return current.index > 1
    ? tallyBadge(verdicts.tally(current))
    : [...verdicts.now(current).values()].flatMap(verdictBadge);
}

/** `Checked in a later turn: turns 1, 2 Verified, npm test`, without a check that the turn's own badge names. */
function settled(marker: Marker, current: TurnMarks, told: TurnMarks[]): string[] {
  const standings = marker.verdicts.now(current);
  const named = checkNames(standings.get(current)?.basis ?? []);
  const changed = [...standings].filter(
    ([turn, standing]) =>
      turn !== current && !told.includes(turn) && standing.settledBy.some((run) => run.turn === current.index),
  );
  return (Object.keys(VERDICTS) as Verdict[]).flatMap((verdict) => {
    const these = changed.filter(([, standing]) => standing.verdict === verdict);
    if (!these[0]) return [];
    const turns = `${these.length > 1 ? 'turns' : 'turn'} ${some(these.map(([turn]) => String(turn.index)))}`;
    const checks = checkNames(these[0][1].basis);
    const by = checks === named ? '' : `, ${shorten(checks, LONGEST_DETAIL)}`;
    return `${SETTLED_LATER}: ${turns} ${VERDICTS[verdict].text}${by}`;
  });
}

function inline({ text, detail }: Badge): string {
  return detail ? `${text}: ${shorten(detail, LONGEST_DETAIL)}` : text;
}
