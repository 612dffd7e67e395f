// A shell that outlives tori. If tori is killed outright, it ends the agent and puts the terminal right.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { SYSTEM_PATH } from '../paths.ts';
import { FORWARDED_SIGNALS } from './program.ts';

export interface Watchdog {
  /** What to print to the terminal if tori dies. */
  setUndo(sequences: string): void;
  /** Whether a signal that tori just got went to its whole process group. */
  alsoGot(signal: NodeJS.Signals): Promise<boolean>;
  dismiss(): void;
}

// An interactive shell resets the line settings by itself, so stty acts only on a terminal that is still raw.
const SCRIPT = `
for name in ${FORWARDED_SIGNALS.map((signal) => signal.slice(3)).join(' ')}; do trap "woken=1; echo SIG$name" $name; done
trap '' PIPE
while woken=; read -r word rest || [ "$woken" ]; do
  case $word in
    undo) undo=$rest ;;
    report) echo end ;;
    dismiss) exit ;;
  esac
done
kill -s TERM -- "$1" 2>&-
kill -s CONT -- "$1" 2>&-
if [ -t 2 ]; then
  printf %s "$undo" >&2
  case $(stty -a <&2) in *[!-]iutf8*-opost*) stty sane ixon iutf8 <&2 ;; *-opost*) stty sane ixon <&2 ;; esac
  echo 'tori: ended unexpectedly, so the agent was stopped. tori review shows what it had done.' >&2
fi
exec 2>&-
sleep 1
kill -s KILL -- "$1"`;

/** Watches a process, or a process group if negative. Given a terminal, it stays out of tori's own group. */
export function startWatchdog(target: number, terminal?: number): Watchdog {
  let [undo, dismissed] = ['', false];
  const replace = (): void => void (dismissed || (current = startShell(target, terminal, replace)).setUndo(undo));
  let current = startShell(target, terminal, replace);
  return {
    setUndo: (sequences) => current.setUndo((undo = sequences)),
    alsoGot: (signal) => current.alsoGot(signal),
    dismiss() {
      dismissed = true;
      current.dismiss();
    },
  };
}

function startShell(target: number, terminal: number | undefined, onKilled: () => void): Watchdog {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'tori-watchdog', String(target)], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH },
    stdio: ['pipe', 'pipe', terminal ?? 'ignore'],
    detached: terminal !== undefined,
  });
  child.on('exit', (_code, signal) => signal && onKilled());
  const [orders, reports] = [child.stdin, child.stdout] as [Socket, Socket];
  const waiting: (() => void)[] = [];
  const seen = new Set<string>();
  reports.setEncoding('utf8').on('data', (text: string) => {
    for (const word of text.split('\n')) {
      if (word === 'end') waiting.shift()?.();
      else seen.add(word);
    }
  });
  reports.on('close', () => waiting.splice(0).forEach((resume) => resume()));
  for (const handle of [child, orders, reports]) handle.on('error', () => {}).unref();

  return {
    setUndo: (sequences) => void orders.write(`undo ${sequences}\n`),
    async alsoGot(signal) {
      if (reports.destroyed) return false;
      orders.write('report\n');
      await new Promise<void>((resume) => waiting.push(resume));
      return seen.delete(signal);
    },
    dismiss: () => void orders.write('dismiss\n'),
  };
}
