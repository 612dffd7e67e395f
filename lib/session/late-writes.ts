import type { Parts } from './parts.ts';

/**
 * Lays on earlier calls what the processes that they left running have written since the last snapshot. It comes before
 * each snapshot, which would take those writes for the person's, or with `duringCall` for that call's.
 */
export async function recordLateWrites({ leftovers, keeper }: Parts, duringCall: boolean): Promise<void> {
  const authors = await leftovers.authorsOf(keeper.changedSince, duringCall);
  if (authors.size > 0) await keeper.writtenLate(authors);
}
