import { isatty } from 'node:tty';
import { startPiped } from './piped.ts';
import { requireProgram } from './program.ts';
import type { Screen } from './screen.ts';

export type { Screen } from './screen.ts';

export interface AgentOptions {
  command: string[];
  /** The agent's whole environment. */
  env: Record<string, string | undefined>;
  cwd: string;
  /** The process that should get signals, where the command's first program passes none on. */
  agentBehind?: (pid: number) => number;
  /** What the agent printed, one character a byte, where it passes through tori's terminal. */
  onOutput?: (bytes: string) => void;
  /** The person pressed Enter. If this returns a promise, that key and all later input wait for it. */
  onSubmit?: () => void | Promise<void>;
}

export interface AgentProcess {
  pid: number;
  /** The exit code, or 128 plus the signal, once all output is delivered and the terminal is restored. */
  exited: Promise<number>;
  kill(signal: NodeJS.Signals): void;
  /** Present when stdin and stdout are both a terminal. */
  screen?: Screen;
}

/** Starts the agent on tori's own streams: through a PTY when stdout is a terminal, directly otherwise. */
export async function startAgent(options: AgentOptions): Promise<AgentProcess> {
  requireProgram(options);
  if (!isatty(1)) return startPiped(options);
  const { startRelayed } = await import('./relay.ts');
  return startRelayed(options);
}
