// The exec watch can only kill a program. When tori has done a script's `gh` for it, this `gh` turns that into success.
import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { isProgram } from '../files.ts';
import { DONE } from './done.ts';

// A script may want the address that gh itself would print.
const SCRIPT = `
case "$1 $2" in 'pr create' | 'pr new' | 'pr review' | 'pr merge' | 'api '*) ;; *) exec "$real" "$@" ;; esac
{ said=$(exec "$real" "$@" 2>&1 >&9 9>&-); status=$?; } 9>&1 2>/dev/null
[ -z "$said" ] || printf '%s\\n' "$said" >&2
case $status$said in
  "137tori: $carried"*' Opened '*) printf '%s\\n' "\${said##* }" ;;
  "137tori: $carried"*) ;;
  *) exit "$status" ;;
esac
`;

/** `bin` leads the session's PATH. The shim decides nothing: the real gh is still started, and judged. */
export function writeGhShim(bin: string): void {
  const real = (process.env.PATH ?? '')
    .split(':')
    .map((folder) => path.join(folder, 'gh'))
    .find((file) => path.isAbsolute(file) && isProgram(file));
  if (!real) return;
  fs.writeFileSync(`${bin}/gh`, `#!/bin/sh\nreal=${quote([real])} carried=${quote([DONE])}${SCRIPT}`, { mode: 0o700 });
}
