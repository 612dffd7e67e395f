// The kinds of value that recur in what tori stores.
import * as v from 'valibot';

/** The furthest that a Date reaches. */
const END_OF_TIME = 8.64e15;

export const text = v.string();
export const texts = v.array(text);
export const flag = v.boolean();
export const number = v.number();
/** Milliseconds since 1970. */
export const time = v.custom<number>((value) => typeof value === 'number' && Math.abs(value) <= END_OF_TIME);
/** To `kill`, a lower number means a whole group, or every process. */
export const pid = v.pipe(number, v.integer(), v.minValue(1));
export const owner = v.object({ pid, born: text });

export const maybe = {
  text: v.optional(text),
  texts: v.optional(texts),
  flag: v.optional(flag),
  number: v.optional(number),
};
