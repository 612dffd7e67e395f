import { distance } from 'fastest-levenshtein';

/** The name that `typed` spells, whatever its letter case and width, dashes, underscores and final stop. */
export function sameName<T extends string>(typed: string, names: readonly T[]): T | undefined {
  return names.find((name) => bare(name) === bare(typed));
}

/** The name that `typed` is most likely a slip for, if any. */
export function nearName<T extends string>(typed: string, names: readonly T[]): T | undefined {
  const word = bare(typed);
  const sorted = (text: string): string => [...text].sort().join('');
  // Swapped letters are one slip, though they are two edits.
  const slips = (name: string): number => distance(word, name) - (sorted(word) === sorted(name) ? 1 : 0);
  return names
    .filter((name) => Math.abs(bare(name).length - word.length) <= 2)
    .map((name) => ({ name, slips: slips(bare(name)) }))
    .filter((each) => each.slips <= (each.name.length > 5 ? 2 : 1))
    .sort((a, b) => a.slips - b.slips)[0]?.name;
}

/** A sentence that offers the nearest name, or else the choices where they are few. */
export function suggestion(typed: string, names: readonly string[]): string {
  const near = nearName(typed, names);
  if (near) return `Did you mean "${near}"?`;
  return names.length <= 10 ? `The choices are ${names.join(', ')}.` : '';
}

function bare(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[-_\s]|[.,;]$/g, '');
}
