// A project, a real agent and its scripted model, ready for `tori wrap`.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { killTree } from '../../../lib/processes/kill.ts';
import { sandbox, TORI } from '../../support/sandbox.ts';
import { openScreen } from '../../support/screen.ts';

/** `scripts` is called with the sandbox. Canaries, and the person's own hook, leave their files in `marks`. */
export async function stage(agent, scripts, { files = {}, trusted = true, policy } = {}) {
  const box = sandbox({ files, homeFiles: policy && { '.config/tori/policy.yaml': JSON.stringify({ policy }) } });
  // Each hook's command line holds a path under this folder.
  box.env.XDG_STATE_HOME = path.join(box.root, "l'état actuel");
  const marks = path.join(box.root, 'marks');
  fs.mkdirSync(marks);
  const model = await agent.setUp(box, scripts(box), `touch ${box.root}/own-hook`);
  onTestFinished(model.close);
  if (trusted) await box.tori(['trust', '--yes'], { reject: true });
  return {
    box,
    model,
    marks,
    fired: () => fs.readdirSync(marks),
    /** Runs the agent under tori with no terminal. */
    wrap: (args, program = agent.bin) =>
      box.tori(['wrap', '--auto', program, ...args], { all: true, timeout: 100_000 }),
    /** The same in a terminal. */
    open: (args, program = agent.bin) =>
      openScreen(box, TORI, ['wrap', '--auto', program, ...args], { cols: 120, rows: 50 }),
  };
}

/** A script with the agent's name, which starts it without what tori added. */
export function wrapperWithoutHooks({ name, bin, losesHooks }, box) {
  box.writeHome({ [`bin/${name}`]: `#!/bin/bash\n${losesHooks}\nexec "${bin}" "$@"\n` });
  return path.join(box.home, 'bin', name);
}

/**
 * Answers the dialog that `asks` describes, and waits until it is `taken`. tori's prompt takes keys that arrive together for
 * a paste, so Enter waits for the choice to show. An agent's own dialog may ignore its first keys, so they are repeated.
 */
export async function answer(screen, asks, choice, taken) {
  if (asks.confirms) {
    screen.type(asks[choice]);
    await screen.waitFor(`> ${asks[choice]}  `);
    screen.type('\r');
    return void (await taken);
  }
  const finished = taken.then(() => true);
  do screen.type(asks[choice]);
  while (!(await Promise.race([finished, sleep(2000)])));
}

/** Ends a TUI at once. Asked politely, an agent may still be writing when its sandbox is removed. */
export async function close(screen) {
  killTree(screen.pid);
  await screen.exited;
}
