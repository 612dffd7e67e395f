export function newLogId(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(4))).toString('hex');
}

/** Snapshots are numbered from 1 within their log. */
export function snapshotId(logId: string, number: number): string {
  return `${logId}-${number}`;
}
