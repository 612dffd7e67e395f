// A Map for what is kept of each changed file. It holds names as bytes, in a third of the memory and out of the garbage
// collector's sight, which would answer 50,000 new strings by growing the heap several times as much.

/** An entry's numbers: its hash, its folder, and where its name ends. */
const [HASH, FOLDER, END, FIELDS] = [0, 1, 2, 3];

/** Iterates in the order of first insertion. Values should be few and shared. */
export class PathMap<Value> {
  private readonly values: Value[] = [];
  private readonly folders: string[] = [];
  private readonly folderNumbers = new Map<string, number>();
  private names = Buffer.alloc(0);
  private entries = new Int32Array(0);
  /** An open-addressed table of entry numbers, counted from 1. */
  private slots = new Int32Array(4);

  get size(): number {
    return this.values.length;
  }

  has(path: string): boolean {
    return this.slots[this.slotOf(path)] !== 0;
  }

  get(path: string): Value | undefined {
    const entry = this.slots[this.slotOf(path)];
    return entry ? this.values[entry - 1] : undefined;
  }

  set(path: string, value: Value): void {
    if (this.size * 2 >= this.slots.length) this.grow();
    const slot = this.slotOf(path);
    this.values[(this.slots[slot] ||= this.append(path)) - 1] = value;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    for (const [index, value] of this.values.entries()) yield [this.pathAt(index), value];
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
    if (!this.folderNumbers.has(folder)) this.folderNumbers.set(folder, this.folders.push(folder) - 1);
    const start = this.field(this.size - 1, END);
    const end = start + name.length * 2;
    if (end > this.names.length) this.names = Buffer.concat([this.names], end * 2);
    this.names.write(name, start, 'utf16le');
    if (this.size * FIELDS === this.entries.length) {
      const { entries } = this;
      (this.entries = new Int32Array(entries.length * 2 + FIELDS)).set(entries);
    }
    this.entries.set([hashOf(path), this.folderNumbers.get(folder) as number, end], this.size * FIELDS);
    return this.size + 1;
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 2);
    for (let index = 0, mask = this.slots.length - 1; index < this.size; index++) {
      let slot = this.field(index, HASH) & mask;
      while (this.slots[slot]) slot = (slot + 1) & mask;
      this.slots[slot] = index + 1;
    }
  }

  private pathAt(index: number): string {
    const name = this.names.toString('utf16le', this.field(index - 1, END), this.field(index, END));
    return `${this.folders[this.field(index, FOLDER)]}${name}`;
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
