// The first screen. Nothing is answered from here, since a row shows only part of an item and may move under a finger.
import type { InboxItem, Origin } from '../../inbox/items.ts';
import { ENDINGS, HEADINGS, timeLeft } from '../../inbox/words.ts';
import { VERDICTS } from '../../review/words.ts';
import type { View } from '../watch.ts';
import { type Child, el } from './dom.ts';

type Session = View['sessions'][number];

export function listScreen({ sessions, inbox }: View, open: (item: InboxItem) => void): Child[] {
  const section = (heading: string, rows: HTMLElement[]): Child =>
    rows.length > 0 && el('section', '', el('h2', '', heading), el('div', 'rows', ...rows));
  const items = (kind: InboxItem['kind']): Child =>
    section(
      HEADINGS[kind],
      inbox
        .filter((item) => item.kind === kind)
        .map((item) => Object.assign(itemRow(item), { onclick: () => open(item) })),
    );
  return [
    !inbox.some(needsAnswer) && el('p', 'empty', 'Nothing is waiting for you.'),
    items('ask'),
    items('draft'),
    section('Sessions', sessions.map(sessionRow)) || el('p', 'soft centred', 'No session is running.'),
    items('declined'),
    items('finished'),
  ];
}

export const needsAnswer = ({ kind }: InboxItem): boolean => kind === 'ask' || kind === 'draft';

export function badgesOf(item: InboxItem): HTMLElement {
  return el(
    'span',
    'badges',
    item.kind === 'ask' && countdown(Math.min(...item.sessions.map(({ deadline }) => deadline))),
    item.kind === 'draft' && item.approved && badge('good', 'Approved, not sent'),
    ...(item.kind === 'finished' ? [badge('', ENDINGS[item.state]), ...marksOf(item)] : []),
    item.choices.includes('untaint') && badge('bad', 'Tainted'),
  );
}

export function tickCountdowns(): void {
  document.querySelectorAll('time').forEach((time) => (time.textContent = timeLeft(Date.parse(time.dateTime))));
}

function itemRow(item: InboxItem): HTMLElement {
  const isCommand = item.kind === 'ask' || item.kind === 'declined';
  return el(
    'button',
    `row ${item.kind}`,
    el('span', isCommand ? 'title code' : 'title', item.title),
    el('span', 'soft', [...new Set(item.sessions.map(placeOf))].join(', ')),
    badgesOf(item),
  );
}

function sessionRow(session: Session): HTMLElement {
  return el(
    'div',
    'row',
    el('span', 'title', session.prompt.trim().replace(/\s+/g, ' ') || 'No prompt yet'),
    el('span', 'soft', placeOf(session)),
    el('span', 'badges', ...marksOf(session), session.taint !== undefined && badge('bad', 'Tainted')),
  );
}

function marksOf({ verdict, marks }: Pick<Session, 'verdict' | 'marks'>): Child[] {
  return [
    verdict && badge(VERDICTS[verdict].tone, VERDICTS[verdict].text),
    ...marks.map((mark) => badge('warn', mark)),
  ];
}

const placeOf = ({ agent, project }: Pick<Origin, 'agent' | 'project'>): string =>
  `${agent} in ${project.split('/').at(-1) || '/'}`;

const badge = (tone: string, text: string): HTMLElement => el('span', `badge ${tone}`, text);

function countdown(deadline: number): HTMLElement {
  return Object.assign(el('time', 'badge warn', timeLeft(deadline)), { dateTime: new Date(deadline).toISOString() });
}
