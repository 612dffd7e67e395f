// What every benchmark shares. A figure is a ratio of medians from one run, with the contenders taking turns.

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** Runs each contender once a round, and gives its median in ms: the time it returns, or else the time it took. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => unknown>,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(contenders).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of runs) {
      const start = performance.now();
      const own = await run();
      times.push(typeof own === 'number' ? own : performance.now() - start);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Prints one row: tori's figure, what it is compared with, and whether the ratio is within the target. */
export function report(measure: string, ours: number, rival: string, theirs: number, atMost?: number): void {
  const ratio = ours / theirs;
  const target = atMost === undefined ? '' : `at most ${atMost}: ${ratio <= atMost ? 'met' : 'MISSED'}`;
  console.log(`| ${measure} | ${short(ours)} ms | ${rival} ${short(theirs)} ms | ${ratio.toFixed(2)} | ${target} |`);
}

function short(value: number): number {
  return Number(value.toPrecision(3));
}
