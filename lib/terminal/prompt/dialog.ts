// What keys mean to one question. An answer takes a pause, a choice and Enter, which running text never supplies.
import { labelOf } from '../offers.ts';
import { fromBytes, toBytes } from '../bytes.ts';
import type { Input } from '../keys.ts';
import { withoutPasteMarks } from '../paste.ts';
import type { Answer, Offer, Question } from '../screen.ts';

export interface Option {
  key: string;
  label: string;
  choice: 'once' | 'deny' | 'note' | Offer;
}

export interface Outcome {
  answer?: Answer;
  forAgent: Input[];
  /** The person is typing or pasting for the agent, so the prompt waits for another pause. */
  typing: boolean;
}

const LONGEST_NOTE = 4000;

export class Dialog {
  readonly options: Option[];
  armed = false;
  selected: Option | undefined;
  /** The first line of the text on show, and how many fit. The panel keeps both within bounds. */
  scroll = { top: 0, page: 1 };
  /** The note's bytes, once one is being written. */
  private noteBytes: string | undefined;
  /** The letter that made the selection. If more text follows, it was the start of a word for the agent. */
  private letter: Input[] = [];
  private answered = false;

  constructor(question: Question) {
    const offers: Option[] = [
      { key: 'a', choice: 'class', label: labelOf('class', question.class) },
      { key: 'c', choice: 'untaint', label: labelOf('untaint', question.class) },
      { key: 't', choice: 'trust', label: labelOf('trust', question.class) },
    ];
    this.options = [
      { key: 'y', choice: 'once', label: 'Allow once' },
      ...offers.filter(({ choice }) => question.offers.some((offer) => offer === choice)),
      { key: 'n', choice: 'deny', label: 'Deny' },
      { key: 'm', choice: 'note', label: 'Deny, with a note for the model' },
    ];
  }

  get note(): string | undefined {
    return this.noteBytes === undefined ? undefined : fromBytes(this.noteBytes);
  }

  /** The person has begun to answer, and not finished. */
  get unfinished(): boolean {
    return this.selected !== undefined && !this.answered;
  }

  arm(): void {
    this.armed = true;
  }

  /** Takes what arrived in one read. */
  read(inputs: Input[]): Outcome {
    const outcome: Outcome = { forAgent: [], typing: false };
    // Fingers press one key at a time. Several at once are a paste that the terminal did not bracket.
    const keys = inputs.filter(({ kind }) => kind === 'key');
    const burst = keys.length > 1 && keys.some(({ name }) => isCharacter(name));
    for (const input of inputs) {
      if (input.kind === 'report' || this.answered) outcome.forAgent.push(input);
      else if (input.kind === 'mouse') this.scroll.top += wheel(input.bytes);
      else if (input.kind === 'release') outcome.forAgent.push(...(this.armed ? [] : [input]));
      else if (input.name === 'ctrl-z') outcome.forAgent.push(input);
      else if (input.name === 'ctrl-c') outcome.answer = { choice: 'deny' };
      else if (this.noteBytes !== undefined) outcome.answer = this.editNote(this.noteBytes, input);
      else if (this.armed && !burst && this.isForPrompt(input)) outcome.answer = this.press(input);
      else {
        outcome.forAgent.push(...this.letter.splice(0), input);
        outcome.typing = true;
        this.armed = false;
        this.selected = undefined;
      }
      this.answered ||= outcome.answer !== undefined;
    }
    return outcome;
  }

  private isForPrompt({ kind, name }: Input): boolean {
    if (kind === 'paste') return false;
    return !isCharacter(name) || (this.letter.length === 0 && this.optionFor(name) !== undefined);
  }

  private press(input: Input): Answer | undefined {
    const { options, selected, scroll } = this;
    const at = selected ? options.indexOf(selected) : -1;
    this.letter = isCharacter(input.name) ? [input] : [];
    switch (input.name) {
      case 'escape':
        return { choice: 'deny' };
      case 'enter':
        if (selected?.choice !== 'note') return selected && { choice: selected.choice };
        this.noteBytes = '';
        break;
      case 'up':
        this.selected = options.at(Math.max(at, 0) - 1);
        break;
      case 'down':
      case 'tab':
        this.selected = options[(at + 1) % options.length];
        break;
      case 'backspace':
        this.selected = undefined;
        break;
      case 'pageup':
      case 'ctrl-b':
        scroll.top -= scroll.page;
        break;
      case 'pagedown':
      case 'ctrl-f':
        scroll.top += scroll.page;
        break;
      case 'home':
      case 'end':
        scroll.top = input.name === 'home' ? 0 : Infinity;
        break;
      default:
        this.selected = this.optionFor(input.name) ?? selected;
    }
    return undefined;
  }

  private editNote(bytes: string, { kind, name, bytes: typed }: Input): Answer | undefined {
    if (name === 'enter') {
      const note = fromBytes(bytes).trim();
      return note ? { choice: 'deny', note } : { choice: 'deny' };
    }
    if (kind === 'paste') bytes += withoutPasteMarks(typed).replace(/[\x00-\x1f\x7f]+/g, ' ');
    else if (isCharacter(name)) bytes += toBytes(name);
    else if (name === 'backspace') bytes = bytes.replace(/[^\x80-\xbf][\x80-\xbf]*$/, '');
    else if (name === 'ctrl-w') bytes = bytes.replace(/[^ ]* *$/, '');
    else if (name === 'ctrl-u') bytes = '';
    this.noteBytes = name === 'escape' ? undefined : bytes.slice(0, LONGEST_NOTE);
    return undefined;
  }

  private optionFor(name: string): Option | undefined {
    return this.options.find(({ key }) => key === name.toLowerCase());
  }
}

function isCharacter(name: string): boolean {
  return /^.$/su.test(name);
}

function wheel(bytes: string): number {
  return bytes.startsWith('\x1b[<64;') ? -3 : bytes.startsWith('\x1b[<65;') ? 3 : 0;
}
