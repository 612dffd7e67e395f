import { ToriError } from '../errors.ts';
import { lineage } from './ancestry.ts';
import { RUN_TITLE } from './runs.ts';

/** Refuses what only a person may do, when this process runs inside a session. `action` reads as "Trusting a folder". */
export function requirePerson(action: string): void {
  if (!isPerson()) {
    throw new ToriError(
      `${action} is for a person, and this command runs inside an agent's session. Run it in another terminal.`,
    );
  }
}

export function isPerson(): boolean {
  // The variable can be unset and a process can leave its parent, so either sign is enough.
  return !process.env.TORI_SESSION && !lineage(process.ppid).some(({ name }) => name.startsWith(RUN_TITLE));
}
