// The inbox. Nothing is allowed or approved from the list: the whole of it is shown first, with the question.
import { answerInbox } from '../../lib/inbox/answer.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import type { Choice, InboxItem } from '../../lib/inbox/items.ts';
import { itemDetail, itemFacts } from '../../lib/inbox/text.ts';
import { HEADINGS } from '../../lib/inbox/words.ts';
import { sessionById } from '../../lib/journal/list.ts';
import { requireRight } from '../../lib/protocol/local.ts';
import { FollowedSession } from '../../lib/review/follow.ts';
import { personHere } from '../../lib/workers/audit.ts';
import { isAway } from '../../lib/workers/away.ts';
import type { App, Screen } from '../app.ts';
import type { Actions } from '../keys.ts';
import { fit, fold, type Line, type Look, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel, withDetails } from '../panel.ts';
import { advice, age, titleBar } from '../parts.ts';
import { ask, edit, showPage } from '../sheets.ts';
import { ReviewScreen } from './review.ts';

const EMPTY = advice(
  'Nothing waits for you. What sessions do while nobody watches comes here:',
  ['tori spawn --background …', 'start a worker'],
  ['tori autopilot', 'work through a queue of prompts'],
  ['tori away', 'leave running sessions to themselves'],
);
const LOOKS: Record<InboxItem['kind'], Look> = { ask: 'yellow', draft: 'yellow', declined: 'red', finished: 'dim' };
const DIFF_LOOKS: Record<string, Look[]> = { '+': ['green'], '-': ['red'], '@': ['cyan'] };
const DETAIL_ROWS = 8;

export class InboxScreen implements Screen {
  private readonly list = new List<InboxItem>(({ id }) => id);

  constructor(private readonly app: App) {
    this.refresh();
  }

  draw({ width, height }: Size): Line[] {
    const { list } = this;
    const item = list.current;
    const waiting = list.items.filter(({ kind }) => kind === 'ask' || kind === 'draft').length;
    const items = (room: Size): Line[] => {
      const body = item ? list.draw(inside(room), rowsOf) : [[], ...EMPTY];
      return panel({ title: [['Inbox', 'bold']], note: list.position, body }, room);
    };
    const room = { width, height: height - 1 };
    const news = waiting > 0 ? `${waiting} to answer` : 'Nothing to answer';
    const lines = (size: Size): Line[] => (item ? linesOf(item, size.width, size.height + 1) : []);
    return [
      titleBar([[news, 'bold']], width, isAway() ? [['away', 'yellow']] : []),
      ...(item ? withDetails(room, items, { title: HEADINGS[item.kind], rows: DETAIL_ROWS, lines }) : items(room)),
    ];
  }

  actions(): Actions {
    const { app, list } = this;
    const item = list.current;
    const back = app.canGoBack ? () => app.pop() : undefined;
    if (!item) return { back };
    const offer = (choice: Choice, run: () => unknown): (() => unknown) | undefined =>
      item.choices.includes(choice) ? () => (requireRight('inbox.answer'), run()) : undefined;
    const confirmed = (choice: Choice, question: string): (() => unknown) | undefined =>
      offer(choice, () =>
        ask(
          app,
          question,
          (width) => linesOf(item, width),
          () => this.answer(item, choice),
        ),
      );
    const open = (): void => showPage(app, HEADINGS[item.kind], (width) => linesOf(item, width));
    const finish = (note: string): Promise<void> => this.answer(item, 'deny', note.trim() || undefined);
    const lead: Line[] = [[[item.title, 'dim']]];
    return {
      ...list.moves(),
      open,
      right: open,
      allow: confirmed('allow', item.kind === 'ask' ? 'Allow this once?' : 'Approve exactly this?'),
      deny: offer('deny', () =>
        edit(app, { title: 'Deny, with a note for the model if you like', lead, rows: 1, action: 'done', finish }),
      ),
      carryOut: confirmed('send', 'Approve exactly this, and send it now?'),
      dismiss: offer('dismiss', () => this.answer(item, 'dismiss')),
      untaint: confirmed('untaint', 'Clear the taint?'),
      review: () => this.review(item),
      back,
      left: back,
    };
  }

  refresh(): boolean {
    const { list } = this;
    const { current, index } = list;
    list.set(listInbox());
    if (list.current?.id !== current?.id) list.moveTo(index);
    // The deadlines and ages change too.
    return true;
  }

  private async answer({ id }: InboxItem, choice: Choice, note?: string): Promise<void> {
    this.app.say(await this.app.work('Answering', () => answerInbox(id, { choice, note }, personHere())));
    this.refresh();
  }

  private review({ sessions: [first] }: InboxItem): void {
    const session = first && sessionById(first.session);
    if (session) this.app.push(new ReviewScreen(this.app, new FollowedSession(session)));
    else this.app.say('It has no session to review.', 'warn');
  }
}

function rowsOf(item: InboxItem, width: number): Line[] {
  return [
    fit(
      [
        [item.kind.padEnd(10), LOOKS[item.kind]],
        [item.title, 'bold'],
      ],
      width,
      [[` ${age(item.at)}`, 'dim']],
    ),
    [[' '.repeat(10)], [itemFacts(item)]],
  ];
}

/** A draft never changes, and its diff may be long. */
let shown: { id: string; rows: Line[] } | undefined;

function linesOf(item: InboxItem, width: number, most: number = Infinity): Line[] {
  if (item.kind !== 'draft' || shown?.id !== item.id) {
    const { text, diff } = itemDetail(item);
    const changes = diff
      ? ['', ...diff.split('\n')].map((line): Line => [[line, ...(DIFF_LOOKS[line[0] ?? ''] ?? [])]])
      : [];
    shown = { id: item.id, rows: [...text.split('\n').map((line): Line => [[line]]), ...changes] };
  }
  return shown.rows.slice(0, most).flatMap((line) => fold(line, width, { indent: indentOf(line), most }));
}

/** A row of a table goes on under its value. */
function indentOf([first]: Line): number {
  return /^(?=.{10} {2}\S)[A-Z][a-z]+( [a-z]+)? {2}/.test(first?.[0] ?? '') ? 12 : 2;
}
