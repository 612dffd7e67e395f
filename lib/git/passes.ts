// A push that the gate has let through is not put to the person again when git starts.
import type { Invocation } from './invocation.ts';

/** One push, as a call spelt it. */
export interface Pass {
  invocation: Invocation;
  /** Undefined where the call's folder is not known before it runs, or the call makes the repository. */
  gitDir?: string;
  /** Git is named by its path, so only its hook will report the push. */
  byPath: boolean;
}

/** Takes the pass for this push out of the list, if there is one: it is good for one push. */
export function spendPass(passes: Pass[], push: Invocation, gitDir: string, fromHook: boolean): boolean {
  const at = passes.findIndex(
    (pass) => (pass.gitDir ?? gitDir) === gitDir && (fromHook ? pass.byPath : isSame(pass.invocation, push)),
  );
  return at >= 0 && passes.splice(at, 1).length > 0;
}

function isSame({ command, args }: Invocation, push: Invocation): boolean {
  return (
    command === push.command &&
    args.length === push.args.length &&
    args.every((word, at) => standsFor(word, push.args[at] ?? ''))
  );
}

/** `"$BRANCH"` may turn out to be any name, but not an option, a forced update or a deletion. */
function standsFor(written: string, actual: string): boolean {
  return written === actual || (/[$`]/.test(written) && /^[^-+:]/.test(actual));
}
