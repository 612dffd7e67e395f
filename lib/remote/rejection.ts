import { ToriError } from '../errors.ts';

/** A request that is turned away, with its HTTP status. */
export class Rejection extends ToriError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}
