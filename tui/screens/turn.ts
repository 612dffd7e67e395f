// One turn, in three tabs.
import type { FollowedSession } from '../../lib/review/follow.ts';
import type { TurnView } from '../../lib/review/view.ts';
import type { App, Screen } from '../app.ts';
import type { Actions } from '../keys.ts';
import { fit, type Line, oneLine, type Size } from '../line.ts';
import { badgeLine, sessionBar } from '../parts.ts';
import { showAbout } from './about.ts';
import { CallsTab } from './calls.ts';
import { SummaryTab } from './summary.ts';
import { offerUndo } from './undo.ts';

const TABS = { summary: 'Summary', calls: 'Calls', diff: 'Diff' } as const;
const ORDER = Object.keys(TABS) as TabName[];
export type TabName = keyof typeof TABS;

export interface Tab {
  draw(size: Size, title: Line): Line[];
  actions(): Actions;
  /** Takes in a turn, or a newer view of the same one. */
  update(turn: TurnView): void;
  /** Goes to a call by its id, or to a file by its path. */
  find?(target: string): void;
}

export class TurnScreen implements Screen {
  private name: TabName = 'summary';
  private tabs: Partial<Record<TabName, Tab>> = {};

  constructor(
    readonly app: App,
    readonly session: FollowedSession,
    private turn: TurnView,
    private readonly turned: (index: number) => void,
  ) {
    this.tabs.summary = new SummaryTab(this);
    this.tabs.summary.update(turn);
  }

  /** Opens a tab, perhaps at a call or file, and perhaps of another turn. */
  async show(name: TabName, target?: string, index: number = this.turn.index): Promise<void> {
    const turn = this.session.review.turns[index - 1];
    if (!turn) return this.app.say(`This is the ${index < 1 ? 'first' : 'last'} turn.`, 'warn');
    const tabs = index === this.turn.index ? this.tabs : {};
    const tab = (tabs[name] ??= await this.openTab(name, turn));
    tab.update(turn);
    if (target !== undefined) tab.find?.(target);
    if (index !== this.turn.index) this.turned(index);
    [this.name, this.turn, this.tabs] = [name, turn, tabs];
  }

  draw({ width, height }: Size): Line[] {
    const { turn, session } = this;
    const label = ` Turn ${turn.index} of ${session.review.turns.length}  `;
    const badges = turn.badges.flatMap(({ tone, text }): Line => [[' '], ...badgeLine({ tone, text }), [' ']]);
    const head = [
      sessionBar(session, width),
      fit(
        [
          [label, 'cyan'],
          [oneLine(turn.prompt), 'bold'],
        ],
        width - 1,
      ),
      fit(badges.length > 0 ? badges : [[' No marks.', 'dim']], width),
    ];
    const title = ORDER.flatMap((name, index): Line => {
      const text = `${index + 1} ${TABS[name]}`;
      const span: Line[number] = name === this.name ? [`[${text}]`, 'cyan', 'bold'] : [` ${text} `];
      return index > 0 ? [[' '], span] : [span];
    });
    return [...head, ...(this.tabs[this.name]?.draw({ width, height: height - head.length }, title) ?? [])];
  }

  actions(): Actions {
    const { app, name, session, turn } = this;
    const step = (by: number) => () => this.show(ORDER[(ORDER.indexOf(name) + by) % ORDER.length] ?? name);
    const undoTurn = (): unknown => offerUndo(app, session, turn);
    const own = this.tabs[name]?.actions();
    const back = own?.back ?? (() => app.pop());
    const lead = { back, tab: step(1) };
    return {
      ...lead,
      ...own,
      ...lead,
      undo: own?.undo ?? undoTurn,
      undoTurn,
      right: name === ORDER.at(-1) ? undefined : step(1),
      left: name === ORDER[0] ? () => app.pop() : step(-1),
      summary: () => this.show('summary'),
      calls: () => this.show('calls'),
      diff: name === 'diff' ? undefined : () => this.show('diff'),
      nextTurn: () => this.show(name, undefined, turn.index + 1),
      previousTurn: () => this.show(name, undefined, turn.index - 1),
      about: () => showAbout(app, session),
    };
  }

  refresh(): boolean {
    if (!this.session.refresh()) return false;
    this.turn = this.session.review.turns[this.turn.index - 1] ?? this.turn;
    this.tabs[this.name]?.update(this.turn);
    return true;
  }

  private async openTab(name: TabName, turn: TurnView): Promise<Tab> {
    if (name !== 'diff') return name === 'calls' ? new CallsTab(this) : new SummaryTab(this);
    return this.app.work(`Comparing turn ${turn.index}'s snapshots`, async () => {
      return new (await import('./diff.ts')).DiffTab(this);
    });
  }
}
