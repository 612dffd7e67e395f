import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

type Call = (...args: unknown[]) => number;

let koffi: typeof Koffi | undefined;

/** A function of the C library, from its prototype. Nothing is loaded until its first call. */
export function cFunction(prototype: string): Call {
  let call: Call | undefined;
  return (...args) => (call ??= load().load(null).func(prototype) as Call)(...args);
}

/** For a pointer inside a C structure. The caller keeps the memory alive. */
export function addressOf(memory: NodeJS.TypedArray): bigint {
  return BigInt(load().address(memory));
}

/** Calls back while the descriptor can be read, until the function that it gives is called. No process waits for it. */
export function whenReadable(descriptor: number, callback: () => void): () => void {
  const handle = load().node.poll(descriptor, { readable: true }, callback);
  handle.unref();
  return () => handle.close();
}

/** The error number of the last such call. */
export function errno(): number {
  return load().errno();
}

function load(): typeof Koffi {
  return (koffi ??= createRequire(import.meta.url)('koffi') as typeof Koffi);
}
