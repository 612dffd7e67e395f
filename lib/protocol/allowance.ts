import { LIMITS } from './limits.ts';

/** A token bucket. The function that it gives says whether there was room for this cost. */
export function allowance(now: () => number = () => performance.now()): (cost: number) => boolean {
  let left: number = LIMITS.burst;
  let last = now();
  return (cost) => {
    const time = now();
    left = Math.min(LIMITS.burst, left + ((time - last) / 1000) * LIMITS.perSecond);
    last = time;
    if (left < cost) return false;
    left -= cost;
    return true;
  };
}
