import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { kill } from '../processes/kill.ts';
import type { AgentOptions, AgentProcess } from './agent-process.ts';
import { exitStatus, FORWARDED_SIGNALS, startFailure, withNamedDescriptors } from './program.ts';
import { startWatchdog } from './watchdog.ts';

/** Runs the agent on tori's own descriptors and in its process group, so that pipes and job control need no relay. */
export async function startPiped({ command, env, cwd, agentBehind }: AgentOptions): Promise<AgentProcess> {
  const [file = '', ...args] = command;
  const send = (signal: NodeJS.Signals): void =>
    void (agentBehind ? kill(agentBehind(pid), signal) : child.kill(signal));
  // A signal to the whole group, such as Ctrl-C, has reached the agent already, and must not arrive twice.
  const forward = async (signal: NodeJS.Signals): Promise<void> => {
    if (!(await watchdog.alsoGot(signal))) send(signal);
  };
  const stopForwarding = (): void => FORWARDED_SIGNALS.forEach((signal) => process.off(signal, forward));
  // First, since a signal in between would end tori and leave the agent running.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);

  const child = spawn(file, args, { env, cwd, stdio: withNamedDescriptors([0, 1, 2], command) });
  if (child.pid === undefined) {
    stopForwarding();
    const [error] = await once(child, 'error');
    throw startFailure(file, error);
  }
  const { pid } = child;
  const watchdog = startWatchdog(pid);

  const exited = once(child, 'exit').then(([code, signal]) => {
    watchdog.dismiss();
    stopForwarding();
    return exitStatus(code, signal);
  });
  return { pid, exited, kill: send };
}
