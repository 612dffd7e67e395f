// The bottom of every frame: the last message, and the keys that work now.
import { TONES } from '../lib/review/words.ts';
import { type Action, type Actions, keyLabel, KEYS } from './keys.ts';
import { fit, fold, type Line, lineWidth, oneLine } from './line.ts';

export interface Message {
  text: string;
  tone: keyof typeof TONES | 'busy';
}

/** These keep their place however narrow the terminal is. */
const LAST: Action[] = ['help', 'quit'];

export function bottomLines(actions: Actions, message: Message | undefined, width: number): Line[] {
  if (message?.tone === 'busy') return [fit([[` ${message.text}`, 'cyan']], width)];
  const offered = (Object.keys(actions) as Action[]).filter((action) => actions[action] && KEYS[action].hint);
  const right = offered.filter((action) => LAST.includes(action)).flatMap(hint);
  const left: Line = [];
  for (const action of offered.filter((each) => !LAST.includes(each))) {
    if (lineWidth([...left, ...hint(action), ...right]) >= width) break;
    left.push(...hint(action));
  }
  return [...(message ? said(message.text, message.tone, width) : []), fit(left, width, right)];
}

function said(text: string, tone: keyof typeof TONES, width: number): Line[] {
  const { sign, style } = TONES[tone];
  return fold([[` ${sign} `, style, 'bold'], [oneLine(text)]], width, { indent: 3, most: 3 });
}

function hint(action: Action): Line {
  const { keys, hint: word } = KEYS[action];
  return [[` ${keyLabel(keys[0] ?? '')}`, 'cyan', 'bold'], [` ${word} `]];
}
