import { fit, type Line, lineWidth, type Size } from './line.ts';

export interface Panel {
  title: Line;
  /** In the bottom border, at the right. */
  note?: string;
  /** It is not what the keys act on. */
  quiet?: boolean;
  body: Line[];
}

/** From this width on, details stand beside their list. */
export const WIDE = 120;

export function inside({ width, height }: Size): Size {
  return { width: Math.max(1, width - 2), height: Math.max(0, height - 2) };
}

/** Exactly `size`, with a border. */
export function panel({ title, note, quiet, body }: Panel, size: Size): Line[] {
  const { width, height } = inside(size);
  const look = quiet ? 'dim' : 'cyan';
  const label = (line: Line): Line => fit([[' '], ...line, [' ']], Math.min(lineWidth(line) + 2, width - 2));
  const rule = (beside: Line): string => '─'.repeat(Math.max(0, width - 1 - lineWidth(beside)));
  const [top, bottom] = [label(title), note ? label([[note]]) : []];
  return [
    [['╭─', look], ...top, [`${rule(top)}╮`, look]],
    ...Array.from({ length: height }, (_, row): Line => [['│', look], ...fit(body[row] ?? [], width), ['│', look]]),
    [[`╰${rule(bottom)}`, look], ...bottom, ['─╯', look]],
  ];
}

/** A list with the details of what is selected: beside it on a wide terminal, else in `rows` rows below it. */
export function withDetails(
  size: Size,
  list: (size: Size) => Line[],
  details: { title: string; rows: number; lines: (size: Size) => Line[] },
): Line[] {
  const draw = (room: Size): Line[] => {
    const { width, height } = inside(room);
    const lines = details.lines({ width: width - 2, height });
    const note = lines.length > height ? 'Enter shows all' : undefined;
    const body = lines.slice(0, height).map((line): Line => [[' '], ...line]);
    return panel({ title: [[details.title]], quiet: true, note, body }, room);
  };
  if (size.width >= WIDE) {
    const width = Math.ceil(size.width * 0.55);
    const left = list({ ...size, width });
    return draw({ ...size, width: size.width - width }).map((line, row) => [...(left[row] ?? []), ...line]);
  }
  const height = details.rows + 2;
  if (details.rows === 0 || size.height < height + 6) return list(size);
  return [...list({ ...size, height: size.height - height }), ...draw({ ...size, height })];
}
