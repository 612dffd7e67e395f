// What slides in over the bottom of a screen: a page of text, a question, or something to type.
import { type App, LEAST_ROWS, type Screen } from './app.ts';
import { Field } from './field.ts';
import type { Action, Actions } from './keys.ts';
import { fold, type Line, type Size } from './line.ts';
import { inside, panel } from './panel.ts';

type Content = (width: number) => Line[];

export function showPage(app: App, title: string, content: Content): void {
  app.push(page(title, content, { close: () => app.pop() }));
}

/** Shows all that is at stake, and calls `yes` if the person agrees. */
export function ask(app: App, question: string, content: Content, yes: () => unknown): void {
  app.dropTypeAhead();
  const answer = (then: () => unknown) => () => {
    app.pop();
    return then();
  };
  app.push(page(question, content, { yes: answer(yes), no: answer(() => app.say('Nothing was changed.', 'warn')) }));
}

/** Lines of any length, folded so that nothing is out of sight. */
export function folded(lines: Line[]): Content {
  return (width) => lines.flatMap((line) => fold(line, width, { indent: line[0]?.[0].startsWith(' ') ? 4 : 0 }));
}

interface Editor {
  title: string;
  text?: string;
  /** Shown above the text. */
  lead?: Line[];
  rows: number;
  /** The key that ends it. If `finish` fails, the text stays. */
  action: Extract<Action, 'done' | 'send' | 'save'>;
  finish?(text: string): unknown;
  typed?(text: string): void;
  cancelled?(): void;
}

export function edit(app: App, editor: Editor): void {
  const { title, lead = [], rows, action } = editor;
  const field = new Field(editor.text ?? '', rows > 1);
  app.push({
    modal: true,
    draw(size) {
      const room = sheet(size, lead.length + rows);
      const { width, height } = inside(room);
      const lines = [...lead, ...field.draw({ width: width - 2, height: Math.max(1, height - lead.length) })];
      return panel({ title: [[title, 'bold']], body: lines.map(indented) }, room);
    },
    actions: () => ({
      [action]: async () => {
        await editor.finish?.(field.text);
        app.pop();
      },
      newLine: action === 'send' ? () => field.type('enter') : undefined,
      cancel() {
        editor.cancelled?.();
        app.pop();
      },
    }),
    type(press) {
      field.type(press);
      editor.typed?.(field.text);
    },
  });
}

/** The size of a sheet for that many rows. It takes the whole screen where too little would be left. */
export function sheet({ width, height }: Size, rows: number): Size {
  return { width, height: rows + 2 + LEAST_ROWS > height ? height : rows + 2 };
}

function page(title: string, content: Content, actions: Actions): Screen {
  let made = { width: 0, lines: [] as Line[] };
  let [top, shown] = [0, 1];
  const by = (step: number): unknown => (top = Math.max(0, top + step));
  return {
    modal: true,
    draw(size) {
      if (made.width !== size.width) made = { width: size.width, lines: content(size.width - 4) };
      const { lines } = made;
      const room = sheet(size, lines.length);
      shown = inside(room).height;
      top = Math.max(0, Math.min(top, lines.length - shown));
      const more = lines.length - top - shown;
      const note = more > 0 ? `↓ ${more} more` : top > 0 ? 'end' : undefined;
      return panel({ title: [[title, 'bold']], note, body: lines.slice(top, top + shown).map(indented) }, room);
    },
    actions: () => ({
      ...actions,
      down: () => by(1),
      up: () => by(-1),
      pageDown: () => by(shown - 1),
      pageUp: () => by(1 - shown),
      first: () => by(-top),
      last: () => by(made.lines.length),
    }),
  };
}

function indented(line: Line): Line {
  return [[' '], ...line];
}
