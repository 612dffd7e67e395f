// A session: its verdict, and its turns with their badges.
import { count } from '../../lib/cli/output.ts';
import { isMarked, mostPressing, TURN_FILTERS, turnTexts } from '../../lib/review/filters.ts';
import type { FollowedSession } from '../../lib/review/follow.ts';
import { noteLook } from '../../lib/review/looked.ts';
import type { TurnView } from '../../lib/review/view.ts';
import { oneRow, sessionFacts, wasStopped } from '../../lib/review/words.ts';
import type { App, Screen } from '../app.ts';
import type { Actions } from '../keys.ts';
import { fit, fold, type Line, oneLine, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel, withDetails } from '../panel.ts';
import { advice, badgeLine, clock, sessionBar } from '../parts.ts';
import { Sieve } from '../sieve.ts';
import { showAbout } from './about.ts';
import { summaryPreview } from './summary.ts';
import { type TabName, TurnScreen } from './turn.ts';
import { offerUndo } from './undo.ts';

export class ReviewScreen implements Screen {
  private readonly list: List<TurnView>;
  private readonly sieve: Sieve<TurnView>;
  private noted: unknown;

  constructor(
    private readonly app: App,
    private readonly session: FollowedSession,
  ) {
    this.list = new List(
      ({ index }) => index,
      () => session.running,
    );
    this.sieve = new Sieve(app, TURN_FILTERS, turnTexts, () => this.fill());
    this.fill();
    this.selectPressing();
  }

  draw(size: Size): Line[] {
    const { list, session } = this;
    const head = this.head(size).slice(0, Math.max(1, size.height - 6));
    const turns = (room: Size): Line[] => {
      const rows = list.draw(inside(room), (turn, width) => turnRows(turn, width, session.review.turns.at(-1)));
      const empty = advice(session.running ? 'No turn yet. Each one appears here as it starts.' : 'It had no turns.');
      const body = rows.length > 0 || session.partial ? rows : this.sieve.nothing(empty);
      const note = session.partial ? undefined : list.position;
      return panel({ title: [['Turns', 'bold'], ...this.sieve.label()], note, body }, room);
    };
    const { current } = list;
    const lines = (room: Size): Line[] => (current ? summaryPreview(current, room) : []);
    const details = { title: current ? `Turn ${current.index}` : 'Turn', rows: 0, lines };
    return [...head, ...withDetails({ ...size, height: size.height - head.length }, turns, details)];
  }

  actions(): Actions {
    const { app, list, session } = this;
    const turn = list.current;
    const open = (tab: TabName): (() => unknown) | undefined =>
      turn &&
      (() => {
        const screen = new TurnScreen(app, session, turn, (index) => this.turnTo(index));
        app.push(screen);
        return screen.show(tab);
      });
    const jump = (step: 1 | -1) => () => list.jump(step, isMarked) || app.say('No turn here has a mark.');
    const undo = turn && (() => offerUndo(app, session, turn));
    const { back, ...sifting } = this.sieve.actions();
    return {
      ...list.moves(),
      open: open('summary'),
      right: open('summary'),
      summary: open('summary'),
      calls: open('calls'),
      diff: open('diff'),
      next: turn && jump(1),
      previous: turn && jump(-1),
      undo,
      undoTurn: undo,
      ...(this.sieve.active && { back }),
      ...sifting,
      back,
      left: back,
      about: () => showAbout(app, session),
    };
  }

  refresh(): boolean {
    const { partial } = this.session;
    const changed = this.session.refresh();
    this.fill();
    if (partial) this.selectPressing();
    const state = this.session.running ? this.noted : this.session.records;
    if (state !== this.noted) noteLook(this.session.review.session.id);
    this.noted = state;
    return changed;
  }

  private fill(): void {
    this.list.set(this.sieve.apply(this.session.review.turns));
  }

  private selectPressing(): void {
    const { running, review } = this.session;
    const pressing = running ? review.turns.at(-1) : mostPressing(review);
    this.list.select((turn) => turn === pressing);
  }

  private turnTo(index: number): void {
    this.fill();
    this.list.select((turn) => turn.index === index);
  }

  private head({ width }: Size): Line[] {
    const { review, settings, partial } = this.session;
    if (partial) return [sessionBar(this.session, width), [[' Judging the whole session…', 'cyan']]];
    const problem = settings.damaged ?? settings.problems[0];
    const limits = review.limits.length + review.notes.length;
    const facts = sessionFacts(review).join(' · ');
    const lines: Line[] = [
      ...review.badges.map((badge) => badgeLine(badge).map(emphasise)),
      ...(review.assurances.length > 0 ? fold([[review.assurances.join(' ')]], width - 2, { most: 2 }) : []),
      ...(problem ? [badgeLine({ tone: 'warn', text: 'Settings', detail: problem })] : []),
      fit([[facts, 'dim']], width - 2, [['i', 'cyan', 'bold'], [limits > 0 ? ` ${count(limits, 'note')}` : ' about']]),
    ];
    return [sessionBar(this.session, width), ...lines.map((line) => fit([[' '], ...line], width))];
  }
}

function emphasise(span: Line[number], index: number): Line[number] {
  return index === 0 ? [...span, 'bold'] : span;
}

function turnRows(turn: TurnView, width: number, last: TurnView = turn): Line[] {
  const number = `${String(turn.index).padStart(String(last.index).length)}  `;
  const stopped = turn.calls.filter(wasStopped);
  const taint = turn.calls.find((call) => call.taint)?.taint;
  const marks = turn.badges.map(badgeLine);
  if (stopped[0]) {
    const detail = stopped.map(({ summary }) => oneRow(summary)).slice(0, 3);
    marks.push(badgeLine({ tone: 'bad', text: `${count(stopped.length, 'call')} stopped`, detail: detail.join(', ') }));
  }
  if (taint) marks.push(badgeLine({ tone: 'warn', text: 'Tainted', detail: `by ${taint}` }));
  const facts = [...(turn.interrupted ? ['interrupted'] : []), count(turn.calls.length, 'call'), clock(turn.at)];
  const prompt: Line[number] = turn.prompt.trim() ? [oneLine(turn.prompt), 'bold'] : ['(no prompt seen)', 'dim'];
  return [
    fit([[number, 'cyan'], prompt], width, [[` ${facts.join(' · ')}`, 'dim']]),
    ...marks.flatMap((line) =>
      fold(line, width - number.length, { indent: 2, most: 2 }).map((row): Line => [
        [' '.repeat(number.length)],
        ...row,
      ]),
    ),
  ];
}
