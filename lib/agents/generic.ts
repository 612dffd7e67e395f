import { requireProgram } from '../terminal/program.ts';
import type { Adapter } from './adapter.ts';

/** Any program that has no adapter of its own. */
export const generic: Adapter = {
  name: 'generic',
  title: 'Any other program',
  programs: [],
  packages: [],
  support: {
    tested: 'scripted agents in Python and Node',
    hooks: 'none: the exec watch on Linux, shims and shell start-up files elsewhere',
    asks: 'tori',
    ownChecks: 'none',
    untrusted: "Commands that run the folder's code wait for trust",
    limits: [
      'What it does in its own process (writes, reads, fetches) cannot be gated. Writes are snapshotted and recorded.',
      'The whole turn is the window for changes, so what you edit is laid on the agent unless it was seen to be idle.',
      'The output of its commands is seen only where it reaches the terminal.',
    ],
  },
  guardFiles: [],
  account: (env) => env.HOME ?? '',
  scan: () => [],
  isErrand: () => false,
  async launch(host) {
    // It starts behind a launcher or a shim, which would hide that it is missing.
    const file = requireProgram({ command: host.program, env: host.env, cwd: host.cwd });
    const { launchWithoutHooks } = await import('../observe/hookless/launch.ts');
    return launchWithoutHooks(host, file);
  },
};
