import type { Outcome } from '../session/events.ts';
import type { Facts } from '../shell/facts.ts';

/** Where a call brought outside text from, if it did. `trusted` holds hosts and repositories that do not taint. */
export function taintSource(facts: Facts, outcome: Outcome, trusted: string[]): string | undefined {
  if (outcome.status === 'rejected') return undefined;
  // When a longer line fails, the fetch in it may well have succeeded.
  const didFail = outcome.status === 'failed' && facts.steps.length === 1;
  if (didFail || (outcome.status === 'interrupted' && !outcome.output)) return undefined;
  return facts.steps.flatMap((step) => step.sources).find((source) => !trusted.some((entry) => covers(entry, source)));
}

/** `github.com/acme` covers its repositories, `acme/shop` is on GitHub, and `*.example.com` covers subdomains. */
function covers(entry: string, source: string): boolean {
  const place = `${source.toLowerCase()}/`;
  if (entry.startsWith('*.')) return /^[\w.-]+\//.exec(place)?.[0].endsWith(`${entry.slice(1)}/`) ?? false;
  return place.startsWith(`${entry}/`) || (/^[\w-]+\/[\w.-]+$/.test(entry) && place.startsWith(`github.com/${entry}/`));
}
