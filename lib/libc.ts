import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import manifest from '../package.json' with { type: 'json' };
import { loadAddon } from './addon.ts';
import { stoppedBeforeExit, uninterrupted } from './uninterrupted.ts';

type Call = (...args: unknown[]) => number;

let koffi: typeof Koffi | undefined;
let library: Koffi.LibraryHandle | undefined;

/** A function of the C library, from its prototype. Nothing is loaded until its first call. */
export function cFunction(prototype: string): Call {
  let call: Call | undefined;
  const declare = (): Call => (library ??= load().load(null)).func(prototype) as Call;
  return (...args) => uninterrupted(() => (call ??= declare())(...args));
}

/** For a pointer inside a C structure. The caller keeps the memory alive. */
export function addressOf(memory: NodeJS.TypedArray): bigint {
  return BigInt(uninterrupted(() => load().address(memory)));
}

/** Calls back while the descriptor can be read, until the function that it gives is called. No process waits for it. */
export function whenReadable(descriptor: number, callback: () => void): () => void {
  return uninterrupted(() => {
    const handle = load().node.poll(descriptor, { readable: true }, callback);
    handle.unref();
    return stoppedBeforeExit(() => handle.close());
  });
}

/** The error number of the last such call. */
export function errno(): number {
  return uninterrupted(() => load().errno());
}

function load(): typeof Koffi {
  if (koffi) return koffi;
  const { platform, arch } = process;
  const addon = loadAddon<typeof Koffi>(`@koromix/koffi-${platform}-${arch}/${platform}_${arch}/koffi.node`);
  return (koffi =
    addon?.version === manifest.dependencies.koffi ? addon : (createRequire(import.meta.url)('koffi') as typeof Koffi));
}
