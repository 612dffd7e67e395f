import { ToriError } from '../errors.ts';

/** Refuses what only a person may do, when this process runs inside a session. `action` reads as "Trusting a folder". */
export function requirePerson(action: string): void {
  if (process.env.TORI_SESSION) {
    throw new ToriError(
      `${action} is for a person, and this command runs inside an agent's session. Run it in another terminal.`,
    );
  }
}
