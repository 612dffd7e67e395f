// A worker without hooks has no terminal. What it prints passes through its supervisor, which makes the claim *shown*.
import { sessionById } from '../journal/list.ts';
import { reopenJournal } from '../journal/write.ts';

/** To be called once the session has ended, so that the journal has one writer. */
export function recordShown(session: string, shown: string[]): void {
  const found = shown.length > 0 && sessionById(session);
  if (!found) return;
  const journal = reopenJournal(found);
  try {
    journal.append({ type: 'access', at: Date.now(), shown });
  } finally {
    journal.close();
  }
}
