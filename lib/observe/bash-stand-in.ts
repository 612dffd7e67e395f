// For an agent that keeps BASH_ENV from its shell: a `bash` on PATH, only while a check runs, that reads the check's file.
import { mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packageFile } from '../package-root.ts';
import { literal, shellFolder } from './startup-files.ts';

export interface BashStandIn {
  /** It belongs first on the agent's PATH. */
  bin: string;
  /** For a call that is about to start. While others run it stays, since one of their shells may have just found it. */
  update(othersRun: boolean): void;
}

export function bashStandIn(runFolder: string): BashStandIn {
  const shell = shellFolder(runFolder);
  const bin = path.join(shell, 'bash');
  const [link, checks] = [path.join(bin, 'bash'), path.join(shell, 'checks.sh')];
  mkdirSync(bin, { recursive: true, mode: 0o700 });
  const startup = `unset BASH_ENV TORI_STARTUP\ntori_shell=${literal(shell)}\n. ${literal(checks)}\n`;
  writeFileSync(path.join(bin, 'startup'), startup, { mode: 0o600 });
  let standing = false;
  return {
    bin,
    update(othersRun) {
      const wanted = !!statSync(checks, { throwIfNoEntry: false })?.size || (standing && othersRun);
      if (wanted && !standing) symlinkSync(packageFile('hooks/check-bash.sh'), link);
      if (standing && !wanted) rmSync(link, { force: true });
      standing = wanted;
    },
  };
}
