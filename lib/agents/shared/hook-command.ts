import { quote } from 'shell-quote';
import type { Host } from '../adapter.ts';

const BLOCK = '{ echo "tori could not gate this, so it did not run." >&2; exit 2; }';

/** A hook as a shell line that fails closed: an agent lets a call run after exit 1, a signal, or a silent exit 2. */
export function gatingCommand(host: Host, hook: string): string {
  return `${quote(host.relay(hook))} || ${BLOCK}`;
}

/** A hook that only reports. Its failure at a turn's end would make the agent go on, for ever if tori is dead. */
export function reportingCommand(host: Host, hook: string): string {
  return `exec ${quote(host.relay(hook))} 0 2>/dev/null`;
}
