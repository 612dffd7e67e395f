// The words that the terminal and the phone's page share. A browser runs this file too.
import type { FinishedItem, InboxItem } from './items.ts';

export const HEADINGS: Record<InboxItem['kind'], string> = {
  ask: 'Waiting for you',
  draft: 'Drafts',
  declined: 'Declined while nobody watched',
  finished: 'Finished',
};

export const ENDINGS: Record<FinishedItem['state'], string> = {
  idle: 'Waits at its prompt',
  finished: 'Finished',
  failed: 'Failed',
  stopped: 'Stopped',
  stalled: 'Stalled, and was stopped',
  unstarted: 'Did not start',
  died: 'Cut short by a kill or a restart',
};

export function timeLeft(deadline: number): string {
  const seconds = Math.max(0, Math.round((deadline - Date.now()) / 1000));
  return seconds < 90 ? `${seconds} s left` : `${Math.round(seconds / 60)} min left`;
}
