import { LIMITS } from '../limits.ts';

const LONGEST = 4096;

/** The words that `a{b,c}` or `{1..3}` stands for. Undefined when there are too many. */
export function expandBraces(text: string): string[] | undefined {
  if (text.length > LONGEST) return undefined;
  const done: string[] = [];
  const pending = [text];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    const group = firstGroup(word);
    if (!group) done.push(word);
    else for (const choice of group.choices.toReversed()) pending.push(group.before + choice + group.after);
    if (done.length + pending.length > LIMITS.braces) return undefined;
  }
  return done;
}

function firstGroup(word: string): { before: string; choices: string[]; after: string } | undefined {
  const open: { start: number; commas: number[] }[] = [];
  let found: { start: number; choices: string[]; end: number } | undefined;
  for (const { 0: token, index } of word.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{[^{}]*\}|[{},]/gs)) {
    if (token === '{') open.push({ start: index, commas: [] });
    if (token === ',') open.at(-1)?.commas.push(index);
    const group = token === '}' ? open.pop() : undefined;
    if (!group || (found && found.start < group.start)) continue;
    const cuts = [group.start, ...group.commas];
    const choices = cuts.map((cut, at) => word.slice(cut + 1, cuts[at + 1] ?? index));
    const expanded = choices.length > 1 ? choices : sequence(choices.join(''));
    if (expanded) found = { start: group.start, choices: expanded, end: index };
  }
  return found && { before: word.slice(0, found.start), choices: found.choices, after: word.slice(found.end + 1) };
}

function sequence(text: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [, first = '', last = '', firstLetter, lastLetter = '', by] = match;
  const from = firstLetter ? firstLetter.charCodeAt(0) : Number(first);
  const to = firstLetter ? lastLetter.charCodeAt(0) : Number(last);
  const stride = (Number(by) || 1) * (to < from ? -1 : 1);
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  const length = Math.min(Math.floor((to - from) / stride) + 1, LIMITS.braces + 1);
  return Array.from({ length }, (_, index) => from + index * stride).map((code) =>
    firstLetter ? String.fromCharCode(code) : String(code).padStart(width, '0'),
  );
}
