/** What one session's socket takes. */
export const LIMITS = {
  requestBytes: 1024 * 1024,
  /** From connecting to the end of the request's line. */
  requestMs: 5000,
  connections: 32,
  /** Requests at once, and then in each second. Each 64 kB of a request counts as one more. */
  burst: 60,
  perSecond: 20,
  bytesPerRequest: 64 * 1024,
} as const;
