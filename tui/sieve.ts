// The filter and the search of a list.
import { type Filter, matcher } from '../lib/review/filters.ts';
import type { App } from './app.ts';
import type { Actions } from './keys.ts';
import type { Line } from './line.ts';
import { edit } from './sheets.ts';

export class Sieve<Item> {
  query = '';
  private index = 0;

  /** The first filter lets everything through. `textOf` gives what a search looks in. */
  constructor(
    private readonly app: App,
    private readonly filters: readonly Filter<Item>[],
    private readonly textsOf: (item: Item) => string[],
    private readonly changed: () => void,
  ) {}

  get active(): boolean {
    return this.index > 0 || this.query !== '';
  }

  apply(items: readonly Item[]): readonly Item[] {
    if (!this.active) return items;
    const matches = matcher(this.query);
    return items.filter((item) => this.filters[this.index]?.keeps(item) && matches(() => this.textsOf(item)));
  }

  /** For a panel's title. */
  label(): Line {
    const words = [this.index > 0 && this.filters[this.index]?.name, this.query && `/${this.query}`];
    return words.flatMap((word): Line => (word ? [[` · ${word}`, 'yellow']] : []));
  }

  /** What an empty list says. */
  nothing(otherwise: Line[]): Line[] {
    return [[], ...(this.active ? [[['  Nothing matches. Esc shows everything.']] as Line] : otherwise)];
  }

  clear(): void {
    this.set(0, '');
  }

  actions(): Actions {
    const { app, filters, query } = this;
    const typed = (text: string): void => this.set(this.index, text);
    return {
      filter: filters.length > 1 ? () => this.set((this.index + 1) % filters.length, query) : undefined,
      search: () => edit(app, { title: 'Search', rows: 1, action: 'done', typed, cancelled: () => typed(query) }),
      back: this.active ? () => this.clear() : app.canGoBack ? () => app.pop() : undefined,
    };
  }

  private set(index: number, query: string): void {
    [this.index, this.query] = [index, query];
    this.changed();
  }
}
