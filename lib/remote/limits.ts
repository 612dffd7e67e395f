import { Rejection } from './rejection.ts';

export const LIMITS = {
  headerBytes: 8 * 1024,
  bodyBytes: 16 * 1024,
  /** For the whole of a request to arrive. */
  requestMs: 5000,
  /** In each window, for each device and for each address without a credential. */
  requests: 100,
  windowMs: 10_000,
  /** For each device, and for all who have shown no credential together. */
  connections: 64,
};

/** The function that it gives counts one request, and throws for one too many. */
export function rateLimiter(): (who: string) => void {
  const counts = new Map<string, number>();
  let since = performance.now();
  return (who) => {
    if (performance.now() - since > LIMITS.windowMs) {
      counts.clear();
      since = performance.now();
    }
    const count = (counts.get(who) ?? 0) + 1;
    counts.set(who, count);
    if (count > LIMITS.requests)
      throw new Rejection(429, `Over ${LIMITS.requests} requests in ${LIMITS.windowMs / 1000} seconds. Wait a moment.`);
  };
}
