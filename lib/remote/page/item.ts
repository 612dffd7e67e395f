// One item in full. The screen and its buttons are made from one reply, and never come to stand for another item.
import { messageOf } from '../../errors.ts';
import type { Choice, InboxItem } from '../../inbox/items.ts';
import type { Result } from '../../protocol/call.ts';
import { call } from './api.ts';
import { alertBox, el, field, fill } from './dom.ts';
import { badgesOf } from './list.ts';
import { diffBlock, textBlock } from './passages.ts';

/** So that a second tap on a row does not land on the button that appears in its place. */
const ARMED_AFTER_MS = 600;
const LABELS: Record<Choice, string> = {
  deny: 'Deny',
  allow: 'Approve',
  send: 'Approve and send',
  untaint: 'Clear the taint',
  dismiss: 'Dismiss',
};

export interface ItemScreen {
  element: HTMLElement;
  /** Takes the inbox as it is now. */
  update(inbox: InboxItem[]): void;
}

export function itemScreen(listed: InboxItem, onAnswered: (said: string) => void): ItemScreen {
  const { id } = listed;
  const [body, buttons, problem] = [el('div', '', el('p', 'soft', 'Loading…')), el('fieldset', ''), alertBox()];
  const [noteField, note] = field('Note for the agent, if you deny', { maxLength: 2000 });
  let latest: string | undefined;
  let answering = false;

  async function load(version: string): Promise<void> {
    const detail = await call('inbox.show', { id });
    if (latest !== version) return;
    show(detail);
    setTimeout(() => latest === version && (buttons.disabled = false), ARMED_AFTER_MS);
  }

  function show({ item, text, diff }: Result<'inbox.show'>): void {
    const button = (choice: Choice): HTMLElement => {
      const label = choice === 'send' && !item.choices.includes('allow') ? 'Send' : LABELS[choice];
      return Object.assign(el('button', choice === 'allow' ? 'primary' : choice, label), {
        onclick: () => answer(choice),
      });
    };
    fill(body, badgesOf(item), textBlock(text), diff && diffBlock(diff), item.choices.includes('deny') && noteField);
    fill(buttons, ...(Object.keys(LABELS) as Choice[]).filter((choice) => item.choices.includes(choice)).map(button));
  }

  async function answer(choice: Choice): Promise<void> {
    buttons.disabled = answering = true;
    try {
      onAnswered(await call('inbox.answer', { id, choice, note: (choice === 'deny' && note.value) || undefined }));
    } catch (error) {
      fill(problem, messageOf(error));
      buttons.disabled = answering = false;
    }
  }

  function update(inbox: InboxItem[]): void {
    const version = JSON.stringify(inbox.find((item) => item.id === id));
    if (answering || version === latest) return;
    buttons.disabled = true;
    const wasShown = buttons.hasChildNodes();
    latest = version;
    if (version === undefined) {
      fill(buttons);
      return fill(problem, 'This no longer waits: it was answered, changed or ran out of time.');
    }
    fill(problem, wasShown && 'This has just changed. Read it again.');
    load(version).catch((error) => fill(problem, messageOf(error)));
  }

  update([listed]);
  return { element: el('article', '', body, el('footer', '', problem, buttons)), update };
}
