import { messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';

/** A file that cannot be used as it is. */
export class Damage extends ToriError {
  constructor(file: string, problem: string, line?: number) {
    super(`${place(file, line)}: ${problem}. Mend the file, or move it away.`);
  }
}

export function place(file: string, line?: number): string {
  return line === undefined ? tildify(file) : `${tildify(file)}:${line}`;
}

/** The message for anything that went wrong while reading a file. */
export function damageOf(file: string, error: unknown): string {
  return (error instanceof Damage ? error : new Damage(file, `cannot be read (${messageOf(error)})`)).message;
}
