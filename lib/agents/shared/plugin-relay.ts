import { setTimeout } from 'node:timers/promises';
import { relay, relayJson } from '../../session/relay-client.ts';

/** Sending this much takes the agent's own thread, so the agent first gets a moment to send it to its model. */
const LARGE = { length: 256 * 1024, waitMs: 20 };

export interface PluginRelay {
  /** It need not be waited for, and a failure gives no answer. */
  report(hook: string, payload: unknown): Promise<string>;
  /** The same for a payload that is JSON already. */
  forward(hook: string, json: string): Promise<string>;
  /** It rejects on any failure. */
  gate(hook: string, payload: unknown): Promise<string>;
  /** Settles once every report has been taken. */
  drained(): Promise<unknown>;
}

/** For code inside an agent. Nothing overtakes a report, so the agent can go on while tori takes a call's result. */
export function pluginRelay(relayFile: string): PluginRelay {
  let reported = Promise.resolve('');
  const inTurn = (send: () => Promise<string>): Promise<string> => (reported = reported.then(send).catch(() => ''));
  return {
    report: (hook, payload) => inTurn(() => relay(relayFile, hook, payload)),
    forward: (hook, json) =>
      inTurn(async () => {
        if (json.length > LARGE.length) await setTimeout(LARGE.waitMs);
        return relayJson(relayFile, hook, json);
      }),
    gate: (hook, payload) => reported.then(() => relay(relayFile, hook, payload)),
    drained: () => reported,
  };
}
