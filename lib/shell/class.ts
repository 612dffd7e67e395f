import type { CallClass, Step } from './facts.ts';

export const CLASSES: CallClass[] = ['read', 'net', 'write', 'exec'];

/** The class of a whole call: that of its strongest command. */
export function classOf(steps: Step[]): CallClass {
  return steps.reduce<CallClass>((found, step) => strictest(found, step.class), 'read');
}

export function strictest(a: CallClass, b: CallClass): CallClass {
  return CLASSES.indexOf(a) > CLASSES.indexOf(b) ? a : b;
}

/** Whether a call or a command of this class may change anything. */
export function isChanging(callClass: CallClass): boolean {
  return callClass === 'write' || callClass === 'exec';
}
