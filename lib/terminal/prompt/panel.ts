// Lays a question out as lines of text. It has no side borders, so a command can be copied from it.
import type { Paint, Style } from '../colour.ts';
import type { Size } from '../tty.ts';
import { visible } from '../sanitise.ts';
import type { Question } from '../screen.ts';
import type { Dialog } from './dialog.ts';
import { widthOf, wrap } from './wrap.ts';

export interface Status {
  leftMs: number;
  /** How many questions wait behind this one. */
  behind: number;
}

const LABEL_WIDTH = 10;
/** With fewer rows than this for the text, the blank lines go and only the selected option is listed. */
const FEWEST_TEXT_ROWS = 4;

export class Panel {
  private text: { cols: number; what: string[]; reasons: string[] } | undefined;

  constructor(
    private readonly question: Question,
    private readonly paint: Paint,
  ) {}

  render(dialog: Dialog, { cols, rows }: Size, status: Status): string[] {
    const roomy = rows - dialog.options.length - 6 >= FEWEST_TEXT_ROWS;
    const gap = roomy ? [''] : [];
    const head = [this.title(cols, status), ...gap];
    const foot = [
      ...this.options(dialog, cols, roomy),
      ...gap,
      this.hint(dialog, cols),
      ...(roomy ? [this.rule(cols)] : []),
    ];
    return [...head, ...this.body(dialog, cols, Math.max(1, rows - head.length - foot.length - 1)), ...foot].slice(
      -rows,
    );
  }

  private title(cols: number, { leftMs, behind }: Status): string {
    const seconds = Math.max(0, Math.ceil(leftMs / 1000));
    const clock =
      seconds < 6000 ? ` denied in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} ` : '';
    const right = cols < 60 ? '' : (behind > 0 ? ` ${behind} more waiting ─` : '') + clock;
    const left = fit(` tori: allow this ${visible(this.question.tool)} call? `, cols - right.length - 4);
    return (
      this.rule(2) +
      this.paint('bold', left) +
      this.rule(cols - 4 - widthOf(left) - right.length) +
      right +
      this.rule(2)
    );
  }

  /** The text, then a line that says how much of it is out of sight. */
  private body({ scroll }: Dialog, cols: number, room: number): string[] {
    const { what, reasons } = this.wrapped(cols);
    // Reasons go first when a long command would push them out of sight.
    const lines = what.length + reasons.length < room ? [...what, '', ...reasons] : [...reasons, '', ...what];
    scroll.page = room;
    scroll.top = Math.max(0, Math.min(scroll.top, lines.length - room));
    const below = Math.max(0, lines.length - room - scroll.top);
    const hidden = [
      below > 0 && `↓ ${count(below)} below (PgDn)`,
      scroll.top > 0 && `↑ ${count(scroll.top)} above (PgUp)`,
    ];
    const notice = hidden.filter(Boolean).join('   ');
    const marker = notice && this.paint('bold', this.paint('yellow', fit(`  ${notice}`, cols)));
    return [...lines.slice(scroll.top, scroll.top + room), marker];
  }

  private wrapped(cols: number): { cols: number; what: string[]; reasons: string[] } {
    if (this.text?.cols === cols) return this.text;
    const { what, why, offending, snapshot } = this.question;
    const field = (label: string, text: string | undefined, style?: Style): string[] =>
      (text ? wrap(text, cols - LABEL_WIDTH - 3) : []).map(
        (line, index) =>
          `  ${this.paint('dim', (index === 0 ? label : '').padEnd(LABEL_WIDTH))}${style ? this.paint(style, line) : line}`,
      );
    // The gutter keeps a command from passing itself off as tori's own words, and shows where its real lines start.
    const quoted = what
      .split('\n')
      .flatMap((line) =>
        wrap(line, cols - 5).map((part, index) => `  ${index === 0 ? '│' : '┆'} ${this.paint('bold', part)}`),
      );
    const reasons = [
      ...field('Why', why),
      ...field('Part', offending === what ? '' : offending, 'red'),
      ...field('Snapshot', snapshot),
    ];
    return (this.text = { cols, what: quoted, reasons });
  }

  private options({ options, selected, armed, note }: Dialog, cols: number, roomy: boolean): string[] {
    if (note !== undefined) {
      const height = roomy ? options.length - 1 : 1;
      const typed = wrap(`${note}█`, cols - 5)
        .slice(-height)
        .map((line) => `  > ${line}`);
      return [
        ...(roomy ? [fit('  Deny, and tell the model:', cols)] : []),
        ...typed,
        ...Array<string>(height - typed.length).fill(''),
      ];
    }
    if (!roomy && !selected) return [fit(`  ${options.map(({ key, choice }) => `${key} ${choice}`).join('  ')}`, cols)];
    return options
      .filter((option) => roomy || option === selected)
      .map((option) => {
        const line = fit(`  ${option === selected ? '>' : ' '} ${option.key}  ${option.label}`, cols);
        return option === selected
          ? this.paint('bold', this.paint('cyan', line))
          : armed
            ? line
            : this.paint('dim', line);
      });
  }

  private hint({ armed, note }: Dialog, cols: number): string {
    const choosing = armed
      ? 'A letter or ↑↓ chooses · Enter confirms · Esc denies'
      : 'Keys still go to the agent. Stop typing to answer.';
    return this.paint('dim', fit(`  ${note === undefined ? choosing : 'Enter sends · Esc goes back'}`, cols));
  }

  private rule(width: number): string {
    return this.paint('yellow', '─'.repeat(Math.max(0, width)));
  }
}

function count(lines: number): string {
  return lines === 1 ? '1 more line' : `${lines} more lines`;
}

function fit(text: string, width: number): string {
  return widthOf(text) <= width ? text : `${wrap(text, width - 1)[0]}…`;
}
