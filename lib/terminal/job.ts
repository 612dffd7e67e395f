// Runs the agent as the foreground job of a small shell that leads the PTY's session. If the agent led the session
// itself, its process group would be an orphan, and the kernel would throw away every Ctrl-Z.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import { isatty } from 'node:tty';
import { ToriError } from '../errors.ts';
import { kill } from '../processes/kill.ts';
import type { AgentOptions } from './agent-process.ts';
import { exitStatus, withNamedDescriptors } from './program.ts';

export interface Job {
  /** The agent's process, and its process group. */
  pid: number;
  exited: Promise<number>;
  kill(signal: NodeJS.Signals): void;
}

/** Called with the number of the signal that stopped the agent, which continues once this settles. */
export type OnStop = (signal: number) => Promise<void>;

// The bash 3.2 behind macOS's sh has no job control in a script whose stderr is silenced.
const SHELL = process.platform === 'darwin' ? '/bin/dash' : '/bin/sh';

/** Variables that a shell sets, drops or obeys, or that macOS hides from one. They go around the shell. */
const SHELL_VARIABLE =
  /^(?:_|PWD|OLDPWD|SHLVL|IFS|ENV|PS\d|OPT(?:IND|ARG|ERR)|LINENO|S?RANDOM|(?:EPOCH)?SECONDS|PPID|E?UID|GROUPS|TMOUT|FUNCNEST|HISTCMD|SHELLOPTS|POSIXLY_CORRECT|LC_ALL|BASH.*|DYLD_.*|\d.*|.*\W.*)$/s;

// Descriptor 3 talks to tori, and 4 is the agent's stderr. Opening the PTY makes it the controlling terminal.
const ACQUIRE = 'exec 2<>"$1"; shift; exec "$@"';
const ANNOUNCE = 'echo started $$ >&3; exec "$@" 2>&4 3>&- 4>&-';
// It recurses because bash leaves a loop when a job stops.
const FOLLOW = `
follow() {
  kill -0 %1 || exit $1
  echo stopped $(($1 - 128)) >&3
  read -r _ <&3 || exit
  fg >/dev/null
  follow $?
}`;

export async function startJob(options: AgentOptions, ptyPath: string, onStop: OnStop, shell = SHELL): Promise<Job> {
  const { env, restore } = carry(options.env);
  // env would take a program with "=" in its path for a variable.
  const command = options.command[0]?.includes('=') ? ['nice', '-n', '0', ...options.command] : options.command;
  const script = `exec 2>/dev/null; ${FOLLOW}\n"$0" -c '${ANNOUNCE}' tori ${restore} "$@"; follow $?`;
  const slave = fs.openSync(ptyPath, fs.constants.O_RDWR | fs.constants.O_NOCTTY);
  const stream = (fd: number): number => (isatty(fd) ? slave : fd);
  const leader = spawn(shell, ['-c', ACQUIRE, 'tori', ptyPath, shell, '-m', '-c', script, shell, ...command], {
    cwd: options.cwd,
    env,
    detached: true,
    stdio: withNamedDescriptors([stream(0), slave, slave, 'pipe' as const, stream(2)], command),
  });
  fs.closeSync(slave);

  const pid = await new Promise<number>((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(new ToriError(`Cannot start the agent through ${shell}: ${reason}`, 126));
    leader.on('error', (error) => fail(error.message));
    leader.on('close', (code) => fail(`it exited with ${code}`));
    const control = leader.stdio[3] as Socket;
    control.on('error', () => {});
    control.setEncoding('utf8').on('data', (text: string) => {
      for (const [, event, number] of text.matchAll(/(\w+) (\d+)/g)) {
        if (event === 'started') resolve(Number(number));
        else void onStop(Number(number)).then(() => control.write('\n'));
      }
    });
  });

  const ended = (): boolean => leader.exitCode !== null || leader.signalCode !== null;
  const exited = (ended() ? Promise.resolve() : once(leader, 'exit')).then(() => {
    // The shell dies of SIGINT when the agent does. After any other signal, nothing would report the agent's end.
    if (leader.signalCode && leader.signalCode !== 'SIGINT') kill(-pid, 'SIGKILL');
    return exitStatus(leader.exitCode, leader.signalCode);
  });
  return { pid, exited, kill: (signal) => void (ended() || kill(-pid, signal)) };
}

/** The shell's environment, and the `env` command that turns it back into the agent's. No value is put in the script. */
function carry(wanted: AgentOptions['env']): { env: Record<string, string>; restore: string } {
  const env: Record<string, string> = {};
  const carriers: string[] = [];
  for (const [name, value] of Object.entries(wanted)) {
    if (value === undefined) continue;
    if (SHELL_VARIABLE.test(name)) {
      const carrier = `TORI_CARRIED_${carriers.length}`;
      carriers.push(carrier);
      env[carrier] = `${name}=${value}`;
    } else env[name] = value;
  }
  const removals = ['_', 'PWD', 'OLDPWD', 'SHLVL', ...carriers].map((name) => `-u ${name}`);
  return { env, restore: ['/usr/bin/env', ...removals, '--', ...carriers.map((name) => `"$${name}"`)].join(' ') };
}
