// A cursor in a list of any length. Only the items on the screen are drawn.
import { type Actions } from './keys.ts';
import { fit, type Line, type Size } from './line.ts';

export class List<Item> {
  items: readonly Item[] = [];
  index = 0;
  private top = 0;
  private shown = 1;

  /** `keyOf` tells an item after the list has been made anew. A list that `follows` keeps its cursor at its end. */
  constructor(
    private readonly keyOf: (item: Item) => unknown,
    private readonly follows: () => boolean = () => false,
  ) {}

  get current(): Item | undefined {
    return this.items[this.index];
  }

  get position(): string | undefined {
    return this.items.length > 0 ? `${this.index + 1} of ${this.items.length}` : undefined;
  }

  set(items: readonly Item[]): void {
    const { current, index } = this;
    const atEnd = current !== undefined && index === this.items.length - 1 && this.follows();
    const key = current === undefined ? undefined : this.keyOf(current);
    this.items = items;
    if (atEnd) this.moveTo(Infinity);
    else if (!this.select((item) => this.keyOf(item) === key)) this.moveTo(0);
  }

  moveTo(index: number): void {
    this.index = Math.max(0, Math.min(index, this.items.length - 1));
  }

  select(wanted: (item: Item) => boolean): boolean {
    const index = this.items.findIndex(wanted);
    if (index >= 0) this.index = index;
    return index >= 0;
  }

  /** To the next wanted item in that direction, going round at the ends. */
  jump(step: 1 | -1, wanted: (item: Item) => boolean): boolean {
    const { length } = this.items;
    for (let distance = 1; distance <= length; distance++) {
      const index = (this.index + step * distance + length) % length;
      if (!wanted(this.items[index] as Item)) continue;
      this.index = index;
      return true;
    }
    return false;
  }

  /** Shows what follows the cursor, with `above` items before it. */
  lift(above: number): void {
    this.top = Math.max(0, this.index - above);
  }

  moves(): Actions {
    const page = (step: number): void => {
      this.top = Math.max(0, this.top + step);
      this.moveTo(this.index + step);
    };
    return {
      down: () => this.moveTo(this.index + 1),
      up: () => this.moveTo(this.index - 1),
      pageDown: () => page(this.shown),
      pageUp: () => page(-this.shown),
      first: () => this.moveTo(0),
      last: () => this.moveTo(Infinity),
    };
  }

  /** `rows` draws one item in the width that it is given. */
  draw({ width, height }: Size, rows: (item: Item, width: number, index: number) => Line[]): Line[] {
    const drawn = new Map<number, Line[]>();
    const rowsOf = (index: number): Line[] => {
      if (!drawn.has(index)) drawn.set(index, rows(this.items[index] as Item, width - 2, index));
      return drawn.get(index) ?? [];
    };
    /** The first item from which `last` is still wholly on the screen, going back no further than `limit`. */
    const topFor = (last: number, limit: number): number => {
      let top = last;
      for (let used = rowsOf(last).length; top > limit && (used += rowsOf(top - 1).length) <= height;) top--;
      return top;
    };
    if (this.items.length === 0) return [];
    this.top = topFor(this.index, Math.min(this.top, this.index));

    const lines: Line[] = [];
    let index = this.top;
    for (; index < this.items.length && lines.length < height; index++) {
      lines.push(
        ...rowsOf(index).map((line, row) => (index === this.index ? selected(line, row, width) : plain(line))),
      );
    }
    // Rows left over at the end go to earlier items.
    while (this.top > 0 && lines.length + rowsOf(this.top - 1).length <= height) {
      lines.unshift(...rowsOf(--this.top).map(plain));
    }
    this.shown = Math.max(1, index - this.top - 1);
    return lines.slice(0, height);
  }
}

function plain(line: Line): Line {
  return [[' '], ...line];
}

function selected(line: Line, row: number, width: number): Line {
  const text = line.map(([each]) => each).join('');
  return [['▌', 'cyan'], ...(row > 0 ? line : fit([[text]], width - 1).map(([each]) => [each, 'inverse'] as const))];
}
