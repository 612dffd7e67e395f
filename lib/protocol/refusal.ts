import { ToriError } from '../errors.ts';

export type RefusalCode = 'malformed' | 'too-large' | 'too-slow' | 'too-many' | 'unknown' | 'invalid' | 'forbidden';

/** A request that was not carried out at all. */
export class Refusal extends ToriError {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message, code === 'invalid' ? 2 : 1);
  }
}
