import type { CallClass } from '../shell/facts.ts';
import type { Offer } from './screen.ts';

export function labelOf(offer: Offer, callClass: CallClass): string {
  return {
    class: `Allow ${callClass} calls for the rest of the session`,
    untaint: 'Allow, and clear the taint',
    trust: 'Allow, and trust this project',
  }[offer];
}
