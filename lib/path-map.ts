// A Map for what is kept of each changed file. It holds names as bytes, in a quarter of the memory and out of the garbage
// collector's sight, which would answer 50,000 new strings by growing the heap several times as much.

/** An entry's numbers: its folder, where its name ends, and its value's place among the distinct ones. */
const [FOLDER, END, VALUE, FIELDS] = [0, 1, 2, 3];
const DELETED = -1;
const [NO_NAMES, NO_ENTRIES] = [Buffer.alloc(0), new Int32Array(0)];

class Numbering<Item> {
  readonly items: Item[] = [];
  readonly numbers = new Map<Item, number>();

  numberOf(item: Item): number {
    if (!this.numbers.has(item)) this.numbers.set(item, this.items.push(item) - 1);
    return this.numbers.get(item) as number;
  }
}

const folders = new Numbering<string>();

/** Iterates in the order of first insertion. Names are told apart as a disk would, by their UTF-8. */
export class PathMap<Value> {
  private readonly distinct = new Numbering<Value>();
  private count = 0;
  private names: Buffer = NO_NAMES;
  private entries = NO_ENTRIES;
  /** An open-addressed table of entry numbers, counted from 1. */
  private slots = new Int32Array(4);

  has(path: string): boolean {
    return this.placeOfValue(path) !== DELETED;
  }

  get(path: string): Value | undefined {
    return this.distinct.items[this.placeOfValue(path)];
  }

  set(path: string, value: Value): void {
    if (this.count * 2 >= this.slots.length) this.rehash();
    const slot = this.slotOf(this.draft(path, folders.numberOf(folderOf(path))));
    const index = (this.slots[slot] ||= ++this.count) - 1;
    this.entries[index * FIELDS + VALUE] = this.distinct.numberOf(value);
  }

  delete(path: string): void {
    const index = this.indexOf(path);
    if (index >= 0) this.entries[index * FIELDS + VALUE] = DELETED;
  }

  *values(): Generator<Value> {
    for (const index of this.indices()) yield this.distinct.items[this.field(index, VALUE)] as Value;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    for (const index of this.indices()) {
      const name = this.names.toString('utf8', this.field(index - 1, END), this.field(index, END));
      yield [
        `${folders.items[this.field(index, FOLDER)]}${name}`,
        this.distinct.items[this.field(index, VALUE)] as Value,
      ];
    }
  }

  private *indices(): Generator<number> {
    for (let index = 0; index < this.count; index++) if (this.field(index, VALUE) !== DELETED) yield index;
  }

  private placeOfValue(path: string): number {
    const index = this.indexOf(path);
    return index < 0 ? DELETED : this.field(index, VALUE);
  }

  private indexOf(path: string): number {
    const folder = folders.numbers.get(folderOf(path));
    return folder === undefined ? -1 : (this.slots[this.slotOf(this.draft(path, folder))] as number) - 1;
  }

  /** Writes the path as the entry after the last, to be compared and perhaps kept. */
  private draft(path: string, folder: number): number {
    const { count, names, entries } = this;
    const [name, start] = [path.slice(path.lastIndexOf('/') + 1), this.field(count - 1, END)];
    const most = start + name.length * 3;
    if (most > names.length) names.copy((this.names = Buffer.allocUnsafe(most * 2)), 0, 0, start);
    if (count * FIELDS === entries.length) (this.entries = new Int32Array(entries.length * 2 + FIELDS)).set(entries);
    this.entries[count * FIELDS + FOLDER] = folder;
    this.entries[count * FIELDS + END] = start + this.names.write(name, start);
    return count;
  }

  /** Where an entry with the same path is, or else would be put. It hashes by FNV-1a. */
  private slotOf(index: number): number {
    const { names, slots } = this;
    const [folder, start, end] = [this.field(index, FOLDER), this.field(index - 1, END), this.field(index, END)];
    let hash = Math.imul(folder + 1, 0x811c9dc5);
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (names[at] as number), 0x1000193);
    for (let slot = hash ^ (hash >>> 15); ; slot++) {
      const other = (slots[(slot &= slots.length - 1)] as number) - 1;
      if (other < 0) return slot;
      if (this.field(other, FOLDER) !== folder) continue;
      if (names.compare(names, start, end, this.field(other - 1, END), this.field(other, END)) === 0) return slot;
    }
  }

  private rehash(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    for (let index = 0; index < this.count; index++) this.slots[this.slotOf(index)] = index + 1;
  }

  private field(index: number, field: number): number {
    return index < 0 ? 0 : (this.entries[index * FIELDS + field] as number);
  }
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}
