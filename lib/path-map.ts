// A Map for what is kept of each changed file. It holds names as bytes, in a third of the memory and out of the garbage
// collector's sight, which would answer 50,000 new strings by growing the heap several times as much.

/** An entry's numbers: its hash, its folder, and where its name ends. */
const [HASH, FOLDER, END, FIELDS] = [0, 1, 2, 3];
const [NO_NAMES, NO_ENTRIES] = [Buffer.alloc(0), new Int32Array(0)];
/** All maps share the folders' paths. */
const folders: string[] = [];
const folderNumbers = new Map<string, number>();
const DELETED = Symbol();

/** Iterates in the order of first insertion. Values should be few and shared. */
export class PathMap<Value> {
  private readonly contents: (Value | typeof DELETED)[] = [];
  private names: Buffer = NO_NAMES;
  private entries = NO_ENTRIES;
  /** An open-addressed table of entry numbers, counted from 1. */
  private slots = new Int32Array(4);

  has(path: string): boolean {
    return this.find(path) !== DELETED;
  }

  get(path: string): Value | undefined {
    const value = this.find(path);
    return value === DELETED ? undefined : value;
  }

  set(path: string, value: Value): void {
    if (this.count * 2 >= this.slots.length) this.grow();
    const slot = this.slotOf(path);
    this.contents[(this.slots[slot] ||= this.append(path)) - 1] = value;
  }

  delete(path: string): void {
    const entry = this.slots[this.slotOf(path)];
    if (entry) this.contents[entry - 1] = DELETED;
  }

  *values(): Generator<Value> {
    for (const value of this.contents) if (value !== DELETED) yield value;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    for (const [index, value] of this.contents.entries()) if (value !== DELETED) yield [this.pathAt(index), value];
  }

  private get count(): number {
    return this.contents.length;
  }

  private find(path: string): Value | typeof DELETED {
    const entry = this.slots[this.slotOf(path)];
    return entry ? (this.contents[entry - 1] as Value) : DELETED;
  }

  /** Where the path is, or would be put. */
  private slotOf(path: string): number {
    const [hash, mask] = [hashOf(path), this.slots.length - 1];
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const index = (this.slots[slot] as number) - 1;
      if (index < 0 || (this.field(index, HASH) === hash && this.pathAt(index) === path)) return slot;
    }
  }

  private append(path: string): number {
    const cut = path.lastIndexOf('/') + 1;
    const [folder, name] = [path.slice(0, cut), path.slice(cut)];
    if (!folderNumbers.has(folder)) folderNumbers.set(folder, folders.push(folder) - 1);
    const start = this.field(this.count - 1, END);
    const end = start + name.length * 2;
    if (end > this.names.length) this.names.copy((this.names = Buffer.allocUnsafeSlow(end * 2)));
    this.names.write(name, start, 'utf16le');
    if (this.count * FIELDS === this.entries.length) {
      const { entries } = this;
      (this.entries = new Int32Array(entries.length * 2 + FIELDS)).set(entries);
    }
    this.entries.set([hashOf(path), folderNumbers.get(folder) as number, end], this.count * FIELDS);
    return this.count + 1;
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    for (let index = 0, mask = this.slots.length - 1; index < this.count; index++) {
      let slot = this.field(index, HASH) & mask;
      while (this.slots[slot]) slot = (slot + 1) & mask;
      this.slots[slot] = index + 1;
    }
  }

  private pathAt(index: number): string {
    const name = this.names.toString('utf16le', this.field(index - 1, END), this.field(index, END));
    return `${folders[this.field(index, FOLDER)]}${name}`;
  }

  private field(index: number, field: number): number {
    return index < 0 ? 0 : (this.entries[index * FIELDS + field] as number);
  }
}

/** FNV-1a, with the high bits folded into the low ones that pick a slot. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash ^ (hash >>> 15);
}
