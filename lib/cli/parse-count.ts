import { InvalidArgumentError } from 'commander';

/** Reads an option's value as a whole number above 0. */
export function parseCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}
