import type { Event } from '../session/events.ts';
import type { Adapter } from './adapter.ts';

/** The scripted agent of `tori demo`. It speaks in events already, so this is the least that an adapter can be. */
export const demo: Adapter = {
  name: 'demo',
  title: 'The demo agent',
  programs: ['demo-agent'],
  packages: [],
  support: {
    tested: '',
    hooks: 'its own',
    asks: 'nobody',
    ownChecks: 'none',
    untrusted: 'It has no settings',
    limits: [],
  },
  guardFiles: [],
  account: () => '',
  scan: () => [],
  isErrand: () => false,
  launch: (host) => ({
    args: [host.relayFile],
    headless: true,
    onHook: async (_hook, event) => JSON.stringify(await host.send(event as Event)),
  }),
};
