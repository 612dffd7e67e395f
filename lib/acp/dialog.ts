// tori's prompt, shown as the editor's own permission dialog.
import { listOf, objectOf } from '../agents/shared/payload.ts';
import type { Fields } from '../settings/parse.ts';
import { labelOf } from '../terminal/offers.ts';
import { visible, visibleLines } from '../terminal/sanitise.ts';
import type { Answer, Question } from '../terminal/screen.ts';
import { shorten } from '../text.ts';
import { randomToken } from '../token.ts';
import type { Peer } from './peer.ts';

const KINDS = { read: 'read', net: 'fetch', write: 'edit', exec: 'execute' } as Record<string, string>;
const LONGEST_TITLE = 200;

export interface Place {
  editor: Peer;
  sessionId: string;
  /** The agent's own entry for the call, when the question takes the place of its permission request. */
  toolCall?: Fields;
  /** The diffs to show with it. */
  content?: unknown;
  /** The turn was cancelled. */
  cancelled: AbortSignal;
}

export async function askInEditor(question: Question, place: Place): Promise<Answer> {
  const { editor, sessionId } = place;
  const { what, why, snapshot, offers } = question;
  const text = [fenced(visibleLines(what)), ...why.split('\n').map(escaped), snapshot].join('\n\n');
  const diffs = listOf(place.content).filter((each) => objectOf(each).type === 'diff');
  const toolCallId = place.toolCall?.toolCallId ?? `tori-${randomToken().slice(0, 12)}`;
  const title = visible(what);
  const toolCall = {
    toolCallId,
    title: `tori: ${shorten(title, LONGEST_TITLE)}`,
    kind: place.toolCall?.kind ?? KINDS[question.class] ?? 'other',
    content: [{ type: 'content', content: { type: 'text', text } }, ...diffs],
  };
  const options = [
    { optionId: 'once', name: 'Allow once', kind: 'allow_once' },
    ...offers.map((offer) => ({ optionId: offer, name: labelOf(offer, question.class), kind: 'allow_always' })),
    { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
  ];
  const update = (fields: Fields): void => {
    if (!place.toolCall) editor.notify('session/update', { sessionId, update: fields });
  };

  update({ sessionUpdate: 'tool_call', status: 'pending', ...toolCall });
  const { id, result } = editor.request('session/request_permission', { sessionId, toolCall, options });
  const answer = await firstOf(result, [place.cancelled, question.signal], question.deadlineMs);
  if (typeof answer === 'string') editor.notify('$/cancel_request', { requestId: id });
  const picked = chosenOption(answer, options)?.optionId as Answer['choice'] | undefined;
  const choice = picked ?? (answer === 'timeout' ? 'timeout' : 'deny');
  update({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: picked && picked !== 'deny' ? 'completed' : 'failed',
  });
  return { choice, note: picked ? undefined : 'the question was cancelled.' };
}

/** The option that the result of a permission request names, if it was one of those offered. */
export function chosenOption(result: unknown, options: unknown): Fields | undefined {
  const { outcome, optionId } = objectOf(objectOf(result).outcome);
  return outcome === 'selected'
    ? listOf(options)
        .map(objectOf)
        .find((option) => option.optionId === optionId)
    : undefined;
}

/** The result that picks an option of this kind, if there is one. */
export function choosing(kind: string, options: unknown): Fields | undefined {
  const option = listOf(options)
    .map(objectOf)
    .find((each) => each.kind === kind);
  return option && { outcome: { outcome: 'selected', optionId: option.optionId } };
}

/** Editors render Markdown, which would load an image or hide text if it came from a command or a file's name. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** One line, with nothing in it that Markdown would act on. */
export function escaped(text: string): string {
  return visible(text).replace(/[\\`*_[\]<&~]/g, '\\$&');
}

function firstOf(
  result: Promise<Fields>,
  signals: (AbortSignal | undefined)[],
  deadlineMs: number,
): Promise<Fields | 'withdrawn' | 'timeout'> {
  const done = new AbortController();
  let timer: NodeJS.Timeout;
  return new Promise<Fields | 'withdrawn' | 'timeout'>((resolve) => {
    timer = setTimeout(() => resolve('timeout'), deadlineMs);
    for (const signal of signals) {
      if (signal?.aborted) resolve('withdrawn');
      signal?.addEventListener('abort', () => resolve('withdrawn'), { signal: done.signal });
    }
    void result.then(resolve);
  }).finally(() => (clearTimeout(timer), done.abort()));
}
