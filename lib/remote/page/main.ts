// Which screen is shown, and the connection that keeps it current.
import type { InboxItem } from '../../inbox/items.ts';
import type { View } from '../watch.ts';
import { isPaired, watch } from './api.ts';
import { el, fill } from './dom.ts';
import { type ItemScreen, itemScreen } from './item.ts';
import { listScreen, needsAnswer, tickCountdowns } from './list.ts';
import { pairScreen } from './pair.ts';

const RETRY_MS = 2000;
const NOTICE_MS = 6000;

const part = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
const main = part('main');
let view: View | undefined;
let opened: ItemScreen | undefined;
let connection: AbortController | undefined;

part('#back').onclick = () => history.back();
addEventListener('popstate', () => (location.hash ? start() : opened && show(undefined)));
document.addEventListener('visibilitychange', () => {
  // A phone suspends a hidden page, and its connection dies without a word.
  if (document.hidden) disconnect();
  else if (isPaired() && !main.querySelector('form')) connect();
});
setInterval(tickCountdowns, 1000);
start();

function start(): void {
  const code = location.hash.slice(1);
  history.replaceState(null, '', '/');
  if (isPaired()) connect(code);
  else askToPair(code, '');
}

/** `code` is kept in case the credential turns out to have been revoked. */
async function connect(code: string = ''): Promise<void> {
  disconnect();
  const own = (connection = new AbortController());
  let wasLive = false;
  await watch(own, (next) => {
    [view, code, wasLive] = [next, '', true];
    setLink('live', 'Live');
    draw();
  }).catch(() => {});
  if (connection !== own) return;
  if (!isPaired()) return askToPair(code, code ? '' : 'This device is no longer paired.');
  setLink('lost', 'Reconnecting…');
  // Soon after a good connection, to learn whether it was revoked.
  setTimeout(() => connection === own && connect(code), wasLive ? RETRY_MS / 10 : RETRY_MS);
}

function disconnect(): void {
  connection?.abort();
  connection = undefined;
}

function askToPair(code: string, notice: string): void {
  view = undefined;
  setLink('', '');
  show(undefined);
  fill(main, pairScreen(code, notice, connect));
}

function open(item: InboxItem): void {
  const screen = itemScreen(item, (said) => {
    if (opened === screen) history.back();
    const toast = Object.assign(el('p', 'notice good toast', said), { role: 'status' });
    document.body.append(toast);
    setTimeout(() => toast.remove(), NOTICE_MS);
  });
  document.querySelectorAll('.toast').forEach((toast) => toast.remove());
  history.pushState(null, '');
  show(screen);
}

function show(screen: ItemScreen | undefined): void {
  opened = screen;
  part('#back').hidden = !screen;
  part('#brand').hidden = Boolean(screen);
  fill(main, screen?.element);
  scrollTo(0, 0);
  draw();
}

function draw(): void {
  const waiting = view?.inbox.filter(needsAnswer).length;
  document.title = waiting ? `(${waiting}) tori` : 'tori';
  if (view && opened) opened.update(view.inbox);
  else if (view) fill(main, ...listScreen(view, open));
}

function setLink(state: string, text: string): void {
  document.body.className = state;
  fill(part('#link'), text);
}
