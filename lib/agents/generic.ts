import path from 'node:path';
import type { Adapter } from './adapter.ts';

const LIMITS = ['Its commands and its own writes cannot be gated, only snapshotted and recorded.'];

/** Any program that has no adapter of its own. */
export const generic: Adapter = {
  name: 'generic',
  title: 'Any other program',
  programs: [],
  packages: [],
  support: {
    tested: 'scripted agents',
    hooks: 'none',
    asks: 'tori',
    ownChecks: 'none',
    untrusted: "The folder's code waits for trust",
    limits: LIMITS,
  },
  guardFiles: [],
  account: (env) => env.HOME ?? '',
  scan: () => [],
  isErrand: () => false,
  launch(host) {
    const endTurn = (): Promise<unknown> => host.send({ type: 'turn-end', interrupted: false });
    const startTurn = (text: string): Promise<unknown> => host.send({ type: 'prompt', text, mentions: [] });
    return {
      args: host.args,
      notices: [`${path.basename(host.program[0] ?? '')} has no hooks. ${LIMITS.join(' ')}`],
      onHook: () => Promise.reject(new Error('this program has no hooks')),
      onStart() {
        void host.send({ type: 'hello', start: 'new' });
        void startTurn([...host.program, ...host.args].join(' '));
      },
      onSubmit: () => void Promise.all([endTurn(), startTurn('')]),
      close: async () => void (await endTurn()),
    };
  },
};
