import { randomToken } from '../../token.ts';

let run: string | undefined;
let calls = 0;

/** For an agent that gives its calls no id. A resumed session holds those of earlier runs too. */
export function newCallId(): string {
  return `${(run ??= randomToken().slice(0, 12))}-${++calls}`;
}
