// A turn's diff, from which a comment goes to the running agent.
import { ToriError } from '../../lib/errors.ts';
import { commentOn, type DiffRow, diffRows, placeOfRow } from '../../lib/review/diff-rows.ts';
import { matcher } from '../../lib/review/filters.ts';
import type { TurnView } from '../../lib/review/view.ts';
import { blindBadge } from '../../lib/review/words.ts';
import { insertText } from '../../lib/session/insert.ts';
import { requireRight } from '../../lib/protocol/local.ts';
import type { Actions } from '../keys.ts';
import { fit, fold, type Line, lineWidth, type Look, paragraph, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel } from '../panel.ts';
import { advice, badgeLine, shortPath } from '../parts.ts';
import { edit, showPage } from '../sheets.ts';
import type { Tab, TurnScreen } from './turn.ts';
import { offerUndo } from './undo.ts';

const SIGNS: Partial<Record<DiffRow['kind'], [sign: string, ...looks: Look[]]>> = {
  added: ['+', 'green'],
  removed: ['-', 'red'],
  same: [' '],
};
/** Enter shows the whole of a line that needs more rows. */
const MOST_ROWS = 6;

export class DiffTab implements Tab {
  private readonly list = new List<DiffRow>(({ file, kind, line }) => `${kind} ${line} ${file.path}`);
  private turn: TurnView | undefined;
  private state = '';
  private query = '';
  private digits = 1;

  constructor(private readonly screen: TurnScreen) {}

  update(turn: TurnView): void {
    const { records, review } = this.screen.session;
    const state = [turn.changes.length, turn.changed.length, turn.blindEdits.length].join();
    this.turn = turn;
    if (state === this.state) return;
    const rows = diffRows(records, turn, review.session.project);
    this.digits = String(rows.reduce((most, { line = 0 }) => Math.max(most, line), 0)).length;
    this.list.set(rows);
    this.state = state;
  }

  find(path: string): void {
    this.list.select(({ file }) => file.path === path);
    this.list.lift(0);
  }

  draw(size: Size, title: Line): Line[] {
    const { list, query } = this;
    const rows = list.draw(inside(size), (row, width) => this.rows(row, width));
    const body = rows.length > 0 ? rows : [[], ...advice('No change to a file was seen in this turn.')];
    const note = list.current && `${shortPath(list.current.file.path, size.width - 30)} · ${list.position}`;
    return panel({ title: [...title, [query && ` · /${query}`, 'yellow']], note, body }, size);
  }

  actions(): Actions {
    const { list, turn, query } = this;
    const { app, session } = this.screen;
    const row = list.current;
    if (!row || !turn) return {};
    const jump = (step: 1 | -1, wanted: (row: DiffRow) => boolean, what: string) => () =>
      list.jump(step, wanted) ? list.lift(1) : app.say(`There is no ${what} here.`, 'warn');
    const isFile = ({ kind }: DiffRow): boolean => kind === 'file';
    const [isStop, stop] = query ? [this.matches(), 'match'] : [({ kind }: DiffRow) => kind === 'hunk', 'hunk'];
    return {
      ...list.moves(),
      comment: () => this.comment(row),
      undo: () => offerUndo(app, session, turn, row.file.path),
      nextHunk: jump(1, isStop, stop),
      previousHunk: jump(-1, isStop, stop),
      nextFile: jump(1, isFile, 'file'),
      previousFile: jump(-1, isFile, 'file'),
      search: () => this.search(),
      open: () => showPage(app, placeOfRow(row), (width) => paragraph(row.text, width)),
      back: query ? () => (this.query = '') : undefined,
    };
  }

  private matches(): (row: DiffRow) => boolean {
    const matches = matcher(this.query);
    return ({ text }) => matches(() => [text]);
  }

  private search(): void {
    const { list, query } = this;
    const { app } = this.screen;
    const from = list.index;
    const typed = (text: string): void => {
      this.query = text.trim();
      list.moveTo(from);
      if (this.query && list.jump(1, this.matches())) list.lift(2);
    };
    const finish = (): unknown => !list.items.some(this.matches()) && app.say('There is no match here.', 'warn');
    const cancelled = (): void => {
      this.query = query;
      list.moveTo(from);
    };
    edit(app, { title: 'Search', rows: 1, action: 'done', typed, finish, cancelled });
  }

  private comment(row: DiffRow): void {
    const { app, session } = this.screen;
    const { id, agent } = session.review.session;
    requireRight('session.insert');
    if (!session.running) throw new ToriError('This session is not running, so there is no prompt to comment into.');
    const finish = async (text: string): Promise<void> => {
      if (!text.trim()) throw new ToriError('Write a comment, or press Esc.');
      await app.work('Placing it', () => insertText(commentOn(row, text), { session: id }));
      app.say(`The comment is at ${agent}'s prompt. It is not submitted: press Enter there.`);
    };
    edit(app, { title: `Comment on ${placeOfRow(row)}`, rows: 3, action: 'send', finish });
  }

  private rows(row: DiffRow, width: number): Line[] {
    const { kind, file, line } = row;
    if (kind === 'file') return [fileLine(row, width)];
    const gutter = (text: string | number): Line[number] => [`${String(text).padStart(this.digits)} `, 'dim'];
    const [sign, ...looks]: [string?, ...Look[]] = SIGNS[kind] ?? [];
    if (sign === undefined)
      return [[gutter(''), [row.text.trim(), kind === 'hunk' ? 'cyan' : file.added ? 'dim' : 'yellow']]];
    if (this.query && this.matches()(row)) looks.push('bold');
    const text = row.text.replaceAll('\t', '    ');
    return fold([[text, ...looks]], width - this.digits - 2, { most: MOST_ROWS }).map((piece, index) => [
      gutter(index > 0 ? '' : (line ?? '')),
      [sign, ...looks],
      ...piece,
    ]);
  }
}

function fileLine({ file: { path, change, blind, added, removed } }: DiffRow, width: number): Line {
  const flag = blind ? blindBadge([path]).flatMap(({ tone, text }): Line => [[' '], ...badgeLine({ tone, text })]) : [];
  const name: Line = [[path, 'bold'], [change === 'modified' ? ' ' : `  ${change} `]];
  const facts: Line = [
    ...flag,
    [added + removed > 0 ? ' ' : ''],
    [added > 0 ? ` +${added}` : '', 'green'],
    [removed > 0 ? ` -${removed}` : '', 'red'],
  ];
  const rule = '─'.repeat(Math.max(0, width - lineWidth([...name, ...facts]) - 1));
  return fit([...name, [rule, 'dim']], width, facts);
}
