// Searches text for many values at once, in a time that hardly depends on how many: outputs are large, and so are terminals' floods.
import { ENCODED_RUNS, plainSpellingsOf, spellingsOf, unwrapped } from './encodings.ts';

/** No value is shorter. Wherever one stands, it covers four characters that start at a multiple of `STEP`. */
export const SHORTEST = 8;
const STEP = SHORTEST - 3;

const reused = Buffer.allocUnsafeSlow(128 * 1024);

interface Candidate {
  value: string;
  spelling: string;
  offset: number;
}

export class Finder {
  private readonly known = new Set<string>();
  /** By the hash of the four characters at `offset` in the spelling. */
  private readonly candidates = new Map<number, Candidate[]>();
  private readonly hasCandidates = new Uint8Array(2 ** 16);

  add(value: string): void {
    if (this.known.has(value)) return;
    this.known.add(value);
    for (const spelling of spellingsOf(value).filter(({ length }) => length >= SHORTEST)) {
      for (let offset = 0; offset < STEP; offset++) {
        const hash = hashAt(bytesOf(spelling), offset);
        if (!this.hasCandidates[hash]) this.candidates.set(hash, []);
        this.hasCandidates[hash] = 1;
        this.candidates.get(hash)?.push({ value, spelling, offset });
      }
    }
  }

  get size(): number {
    return this.known.size;
  }

  /** The values that the text holds, in any spelling. */
  valuesIn(text: string): string[] {
    if (this.size === 0) return [];
    const joined = unwrapped(text);
    return [...new Set([...this.unbrokenIn(text), ...(joined.length < text.length ? this.unbrokenIn(joined) : [])])];
  }

  /** Several times faster, but blind to a value that is percent-escaped or broken across lines. */
  unbrokenIn(text: string): string[] {
    if (this.size === 0) return [];
    const [found, bytes, { hasCandidates }] = [new Set<string>(), bytesOf(text), this];
    for (let at = 0, last = text.length - 4; at <= last; at += STEP) {
      const hash = hashAt(bytes, at);
      if (!hasCandidates[hash]) continue;
      for (const { value, spelling, offset } of this.candidates.get(hash) ?? [])
        if (at >= offset && text.startsWith(spelling, at - offset)) found.add(value);
    }
    return [...found];
  }

  /** Replaces each value, and each encoded stretch that holds one. */
  replaceIn(text: string, replace: (stretch: string) => string): string {
    const values = this.valuesIn(text).sort((a, b) => b.length - a.length);
    if (values.length === 0) return text;
    const plain = values.flatMap(plainSpellingsOf).reduce((rest, value) => rest.replaceAll(value, replace), text);
    const ifHolding = (run: string): string => (this.valuesIn(run).length > 0 ? replace(run) : run);
    return ENCODED_RUNS.reduce((rest, runs) => rest.replace(runs, ifHolding), plain);
  }

  /** What `replaceIn` would replace. */
  stretchesIn(text: string): string[] {
    const stretches = new Set<string>();
    this.replaceIn(text, (stretch) => (stretches.add(stretch), '\0'));
    return [...stretches];
  }
}

/** Each character's low byte, until the next call. */
function bytesOf(text: string): DataView {
  const bytes = text.length <= reused.length ? reused : Buffer.allocUnsafeSlow(text.length);
  return new DataView(bytes.buffer, 0, bytes.write(text, 'latin1'));
}

function hashAt(bytes: DataView, at: number): number {
  return Math.imul(bytes.getInt32(at, true), 0x9e3779b1) >>> 16;
}
