// One run of an agent without hooks: its turns, and the watch that finds its commands.
import path from 'node:path';
import type { Host, Launch } from '../../agents/adapter.ts';
import { randomToken } from '../../token.ts';
import { watchObstacle } from '../exec/obstacle.ts';
import { openExecWatch } from '../exec/watch.ts';
import { Commands } from './commands.ts';
import { FileEvents } from './file-events.ts';
import { Lull } from './file-lull.ts';
import { Lineage } from './lineage.ts';

/** `file` is the program, as PATH finds it. */
export async function launchWithoutHooks(host: Host, file: string): Promise<Launch> {
  const { unhooked } = host;
  const [program = ''] = host.program;
  const obstacle = watchObstacle(program, unhooked.watch);
  const files = new FileEvents(path.join(host.runFolder, 'markers'), unhooked.note);
  const commands = new Commands(host, files);
  const lineage = new Lineage(commands, randomToken().slice(0, 8));
  const lull = new Lull(files, unhooked, `TORI_SESSION=${host.env.TORI_SESSION}`);
  unhooked.begin({
    program: file,
    printed: () => lull.printed(),
    authorOf: (file) => (files.drain(), files.story.authorOf(file)),
    seesReads: () => files.seesReads,
  });

  const startTurn = async (text: string): Promise<void> => {
    await host.send({ type: 'prompt', text, mentions: [] });
    await unhooked.settled();
  };
  const endTurn = async (): Promise<void> => {
    commands.turnEnded();
    await files.aside(() => host.send({ type: 'turn-end', interrupted: false }));
    files.story.turnEnded();
  };

  // Its own writes wait for nobody, so it starts only after the first snapshot.
  void host.send({ type: 'hello', start: 'new' });
  await startTurn([...host.program, ...host.args].join(' '));
  files.start(host.project);

  const watch = obstacle
    ? await (await import('./shell-watch.ts')).openShellWatch(host, lineage, files)
    : openExecWatch(host, {
        onAgent: (pid) => lineage.begin({ pid, file, argv: [...host.program, ...host.args], cwd: host.cwd }),
        async judge(start) {
          const { refusal, tag, role, repeats } = await lineage.judge(start);
          return refusal === undefined && tag && role.call
            ? { marker: files.hold(role.call, start.pid), tag }
            : { refusal, repeats };
        },
      });

  let submitted = false;
  return {
    command: [...watch.prefix, ...host.program, ...host.args],
    args: host.args,
    env: watch.env,
    watched: !obstacle,
    notices: noticesFor(path.basename(program), obstacle),
    onHook: () => Promise.reject(new Error('this program has no hooks')),
    onStart: watch.onStart,
    async onSubmit() {
      await lull.settle();
      const nothingYet = !submitted && commands.count === 0 && !files.story.hasWrites;
      submitted = true;
      if (nothingYet) return;
      await endTurn();
      await files.aside(() => startTurn(''));
    },
    async close() {
      lull.close();
      await watch.close();
      await endTurn();
      commands.close();
      files.close();
    },
  };
}

function noticesFor(name: string, obstacle: string | undefined): string[] {
  const always = `${name} has no hooks, so tori gates the commands that it starts. Its own writes cannot be gated, only snapshotted and recorded.`;
  if (!obstacle) return [always];
  return [
    always,
    `The exec watch is off (${obstacle}), so a program started by its full path, or a line of /bin/sh that starts none, is not seen.`,
  ];
}
