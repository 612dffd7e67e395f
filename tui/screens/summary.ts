// A turn's prompt, its marks with their evidence, and what it changed.
import { count } from '../../lib/cli/output.ts';
import { type Clue, cluesOf } from '../../lib/review/filters.ts';
import type { TurnView } from '../../lib/review/view.ts';
import { callOutcome, oneRow, wasStopped } from '../../lib/review/words.ts';
import type { Actions } from '../keys.ts';
import { fold, type Line, oneLine, paragraph, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel } from '../panel.ts';
import { badgeLine, clueLine } from '../parts.ts';
import { showPage } from '../sheets.ts';
import type { Tab, TurnScreen } from './turn.ts';
import { offerUndo } from './undo.ts';

interface Entry {
  label: string;
  /** Tells it from the others under its label. */
  key: string;
  line: Line;
  marked?: boolean;
  /** Where Enter leads. */
  call?: { id: string; turn: number };
  file?: string;
}

const LABELS: Readonly<Record<Clue['kind'], string>> = {
  check: 'Checks',
  secret: 'Secrets',
  blind: 'Blind',
  taint: 'Taint',
};
const LABEL_WIDTH = 9;
const MOST_ROWS = 4;

export class SummaryTab implements Tab {
  private readonly list = new List<Entry>(({ label, key }) => label + key);
  private turn: TurnView | undefined;

  constructor(private readonly screen: TurnScreen) {}

  update(turn: TurnView): void {
    this.turn = turn;
    this.list.set(entriesOf(turn));
  }

  draw(size: Size, title: Line): Line[] {
    const { items } = this.list;
    const body = this.list.draw(inside(size), (entry, width, index) => entryRows(entry, items[index - 1], width));
    return panel({ title, body }, size);
  }

  actions(): Actions {
    const { list, screen, turn } = this;
    const { app, session } = screen;
    const { call, file, label = '', line = [] } = list.current ?? {};
    const text = label === 'Prompt' ? (turn?.prompt ?? '') : line.map(([each]) => each).join('');
    const jump = (step: 1 | -1) => () => list.jump(step, ({ marked }) => !!marked) || app.say('This turn has no mark.');
    return {
      ...list.moves(),
      open() {
        if (call) return screen.show('calls', call.id, call.turn);
        if (file) return screen.show('diff', file);
        return label === 'Calls' ? screen.show('calls') : showPage(app, label, (width) => paragraph(text, width));
      },
      next: jump(1),
      previous: jump(-1),
      undo: turn && file ? () => offerUndo(app, session, turn, file) : undefined,
    };
  }
}

/** The same without a cursor, for beside the list of turns. It gives a row too many where there is more. */
export function summaryPreview(turn: TurnView, { width, height }: Size): Line[] {
  const entries = entriesOf(turn).slice(0, height + 1);
  return entries.flatMap((entry, index) => entryRows(entry, entries[index - 1], width));
}

function entryRows({ label, line }: Entry, previous: Entry | undefined, width: number): Line[] {
  const shown = previous?.label === label ? '' : label;
  const indent = /^[✓✗!] /.test(line[0]?.[0] ?? '') ? 2 : 0;
  return fold(line, width - LABEL_WIDTH, { indent, most: MOST_ROWS }).map((row, index) => [
    [(index > 0 ? '' : shown).padEnd(LABEL_WIDTH), 'dim'],
    ...row,
  ]);
}

function entriesOf(turn: TurnView): Entry[] {
  const { prompt, badges, calls, changed, notes, index } = turn;
  const verdict = badges.filter(({ kind }) => kind === 'verdict');
  const asked = oneLine(prompt) || '(no prompt seen)';
  return [
    { label: 'Prompt', key: '', line: [[asked]] },
    ...verdict.map((badge) => ({ label: 'Verdict', key: '', line: badgeLine(badge) })),
    ...cluesOf(turn).map((clue): Entry => ({
      label: LABELS[clue.kind],
      key: `${clue.call} ${clue.text}`,
      line: clueLine(clue),
      marked: clue.tone !== 'good',
      call: clue.call === undefined ? undefined : { id: clue.call, turn: clue.turn },
    })),
    ...calls.filter(wasStopped).map((call): Entry => ({
      label: 'Stopped',
      key: call.id,
      line: badgeLine({ tone: 'bad', text: oneRow(call.summary), detail: `${callOutcome(call)}: ${call.reason}` }),
      marked: true,
      call: { id: call.id, turn: index },
    })),
    ...changed.map(({ path, code }): Entry => {
      return { label: 'Changed', key: path, line: [[path], [code ? '' : '  not code', 'dim']], file: path };
    }),
    ...notes.map((note, place): Entry => ({ label: 'Note', key: String(place), line: [[note]] })),
    { label: 'Calls', key: '', line: [[count(calls.length, 'call') + (turn.interrupted ? ', then interrupted' : '')]] },
  ];
}
