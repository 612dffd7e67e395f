// A turn's calls, with what the gate decided and why.
import { callFilters, callTexts, type Clue, cluesOf } from '../../lib/review/filters.ts';
import type { CallView, TurnView } from '../../lib/review/view.ts';
import { callOutcome, DECISION_STYLES, duration, oneRow, TONES, toolWord, wasStopped } from '../../lib/review/words.ts';
import type { Actions } from '../keys.ts';
import { fit, fold, type Line, paragraph, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel, WIDE, withDetails } from '../panel.ts';
import { advice, clock, clueLine } from '../parts.ts';
import { showPage } from '../sheets.ts';
import { Sieve } from '../sieve.ts';
import type { Tab, TurnScreen } from './turn.ts';

export class CallsTab implements Tab {
  private readonly list: List<CallView>;
  private readonly sieve: Sieve<CallView>;
  private calls: CallView[] = [];
  private clues = new Map<string | undefined, Clue[]>();

  constructor(private readonly screen: TurnScreen) {
    this.list = new List(
      ({ id }) => id,
      () => screen.session.running,
    );
    this.sieve = new Sieve(screen.app, callFilters(this.isMarked), callTexts, () => this.fill());
  }

  update(turn: TurnView): void {
    this.calls = turn.calls;
    this.clues = new Map();
    for (const clue of cluesOf(turn)) this.clues.set(clue.call, [...(this.clues.get(clue.call) ?? []), clue]);
    this.fill();
  }

  find(id: string): void {
    this.sieve.clear();
    this.list.select((call) => call.id === id);
  }

  draw(size: Size, title: Line): Line[] {
    const { list, sieve } = this;
    const calls = (room: Size): Line[] => {
      const rows = list.draw(inside(room), (call, width) => [this.row(call, width)]);
      const body = rows.length > 0 ? rows : sieve.nothing(advice('This turn made no calls.'));
      return panel({ title: [...title, ...sieve.label()], note: list.position, body }, room);
    };
    const call = list.current;
    if (!call) return calls(size);
    const lines = ({ width, height }: Size): Line[] => this.details(call, width, size.width < WIDE ? 0 : height);
    return withDetails(size, calls, { title: call.name, rows: Math.max(5, Math.floor(size.height / 4)), lines });
  }

  actions(): Actions {
    const { list } = this;
    const { app } = this.screen;
    const call = list.current;
    const jump = (step: 1 | -1) => () => list.jump(step, this.isMarked) || app.say('No call here has a mark.');
    return {
      ...list.moves(),
      open: call && (() => showPage(app, call.name, (width) => this.details(call, width, Infinity))),
      next: call && jump(1),
      previous: call && jump(-1),
      ...this.sieve.actions(),
    };
  }

  private readonly isMarked = (call: CallView): boolean =>
    wasStopped(call) || !!this.clues.get(call.id)?.some(({ tone }) => tone !== 'good');

  private fill(): void {
    this.list.set(this.sieve.apply(this.calls));
  }

  private row(call: CallView, width: number): Line {
    const clues = this.clues.get(call.id) ?? [];
    const tones = [...(wasStopped(call) ? ['bad'] : []), ...clues.map(({ tone }) => tone)];
    const tone = (['bad', 'warn', 'good'] as const).find((each) => tones.includes(each));
    const flags = new Set(clues.flatMap(({ kind }) => (kind === 'check' ? [] : kind)));
    const outcome = callOutcome(call);
    const line: Line = [
      tone ? [`${TONES[tone].sign} `, TONES[tone].style] : ['  '],
      [call.decision.padEnd(6), DECISION_STYLES[call.decision]],
      [`${toolWord(call.tool)} `, 'cyan'],
      [call.subagent ? '(subagent) ' : '', 'dim'],
      [oneRow(call.summary)],
    ];
    return fit(line, width, [
      [[...flags].map((flag) => ` ${flag}`).join(''), 'yellow'],
      [outcome && ` ${outcome}`, wasStopped(call) || call.status === 'failed' ? 'red' : 'dim'],
      [` ${clock(call.at, true)}`, 'dim'],
    ]);
  }

  /** With no `room`, the command comes last: the row above already shows its start. */
  private details(call: CallView, width: number, room: number): Line[] {
    const { decision, reason, hazards = [], subagent, ms } = call;
    const facts = [
      `class ${call.class}`,
      callOutcome(call) || 'ok',
      ...(ms === undefined ? [] : [duration(ms)]),
      ...hazards.map((id) => `hazard ${id}`),
      ...(subagent ? [`subagent ${subagent}`] : []),
    ];
    const lines: Line[] = [
      [[decision, 'bold', ...(decision === 'allow' ? [] : [DECISION_STYLES[decision]])], [`: ${reason}`]],
      ...(this.clues.get(call.id) ?? []).map(clueLine),
      [[facts.join(' · '), 'dim']],
    ];
    const said = lines.flatMap((line) => fold(line, width, { indent: 2 }));
    const summary = paragraph(call.summary.slice(0, width * Math.max(room, 20)), width, 'bold');
    return room > 0 ? [...summary, [], ...said] : [...said, ...summary];
  }
}
