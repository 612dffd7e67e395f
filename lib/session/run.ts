// One run of an agent: its private folder, the ways in for hooks and commands, and the session behind them.
import fs from 'node:fs';
import path from 'node:path';
import type { Host, Launch } from '../agents/adapter.ts';
import type { Recognised } from '../agents/index.ts';
import { wantsBox } from '../box/level.ts';
import { messageOf, ToriError } from '../errors.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import type { Project } from '../trust/project.ts';
import { openFolder } from '../trust/reader.ts';
import type { WorkerSide } from '../workers/session-side.ts';
import { brandDescendants } from './brand.ts';
import { reachableRuns, serveControl } from './control.ts';
import { relayCommand, serveRelay } from './relay.ts';
import { createRunFolder, describeRun, startingRun, type RunInfo } from './runs.ts';
import { Session } from './session.ts';

export interface RunOptions extends Recognised {
  /** The agent's name in the review. */
  name: string;
  project: Project;
  /** Where the agent works, if not where tori started. */
  cwd?: string;
  trusted: boolean;
  attended: boolean;
  auto: boolean;
  /** A box for this run, whatever the project's level. */
  box?: boolean;
  /** The agent's process runs already, so nothing can be put around it. */
  running?: boolean;
  watch?: WatchKind;
  worker?: WorkerSide;
  /** Ends the agent, because it is not gated. */
  stop(reason: string): void;
  insert(text: string): void;
}

export interface Run {
  session: Session;
  launch: Launch;
  /** Gives the session's summary. */
  close(code: number): Promise<string | undefined>;
}

export async function openRun(options: RunOptions): Promise<Run> {
  const { adapter, program, args, name, project, trusted, auto, stop, insert } = options;
  const parent = options.worker ? undefined : startingRun();
  const attended = options.attended && !parent;
  const taint = parent ? (await import('../workers/parent.ts')).taintToInherit(parent) : options.worker?.taint;
  const runFolder = createRunFolder();
  const relayFile = path.join(runFolder, 'relay');
  const closers: (() => void)[] = [];
  const release = (): void => {
    process.off('exit', release);
    for (const close of closers.splice(0)) close();
    fs.rmSync(runFolder, { recursive: true, force: true });
  };
  process.once('exit', release);

  const control = await serveControl(runFolder, () => ({
    session,
    insert,
    run: () => infoOf(session.parts.log.started ? session.parts.log.id : undefined),
  }));
  closers.push(control.close);
  const infoOf = (id?: string): RunInfo => ({
    pid: process.pid,
    agent: name,
    project: project.root,
    attended,
    session: id,
    boxed: session.parts.box !== undefined,
    watched: session.parts.launch?.watched,
    socket: control.socket,
    folder: runFolder,
  });
  const describe = (id?: string): void => describeRun(infoOf(id));
  const { limits } = adapter.support;
  const session = new Session({
    agent: name,
    project,
    trusted,
    attended,
    auto,
    limits,
    watch: options.watch,
    worker: options.worker,
    taint,
    runFolder,
    relayFile,
    onSession(id) {
      describe(id);
      options.worker?.report({ session: id });
    },
  });
  describe();

  closers.push(
    await serveRelay(relayFile, async (hook, payload) => {
      if (hook.startsWith('git-')) return session.parts.git.onHook(hook, payload);
      if (!session.parts.launch) throw new ToriError('the session has not started');
      return session.parts.launch.onHook(hook, JSON.parse(payload));
    }),
  );

  // The agent is branded after its start, which would wait for the C library, and before its first call.
  let branded = false;

  const { cwd = process.cwd() } = options;
  const folder = openFolder(project.root, cwd);
  const host: Host = {
    program,
    args,
    env: session.env,
    cwd,
    project: project.root,
    trusted,
    attended,
    folder,
    toolServer: session.parts.attended
      ? undefined
      : (await import('../mcp/register.ts')).toolServer(runFolder, folder, trusted),
    runFolder,
    relayFile,
    relay: (hook) => relayCommand(relayFile, hook),
    send(event) {
      if (event.type === 'call' && !branded) brandDescendants();
      branded ||= event.type === 'call';
      return session.send(event);
    },
    allows: (tool) => session.allows(tool),
    mayChange: (call) => session.mayChange(call),
    unhooked: session.unhooked,
    stop,
  };
  const boxed = options.box || wantsBox(project, cwd, session.parts.attended);
  let launch: Launch;
  try {
    launch = await (!options.running && (boxed || !session.parts.attended)
      ? (await import('../box/confine.ts')).launchConfined(session, host, { adapter, name, boxed })
      : adapter.launch(host));
  } catch (error) {
    // An editor's tori lives on after a refusal.
    await session.close(1).finally(release);
    throw error;
  }
  session.launched(launch);
  // The own writes of an agent without hooks wait for nobody, so its first snapshot must be whole before it starts.
  if (session.parts.witness) await session.unhooked.settled();
  if (boxed || launch.watched) describe(session.parts.log.started ? session.parts.log.id : undefined);
  setTimeout(brandDescendants, 200).unref();
  // Clears away the folders of runs that were killed.
  setTimeout(() => reachableRuns((run) => run.folder !== runFolder).catch(() => {}), 1000).unref();
  const pruning = setTimeout(() => {
    import('../history/daily.ts')
      .then(({ pruneDaily }) => pruneDaily(runFolder))
      .catch((error) => session.faults.add(`Old sessions could not be pruned: ${messageOf(error)}`));
  }, 3000).unref();
  closers.push(() => clearTimeout(pruning));

  return {
    session,
    launch,
    async close(code) {
      try {
        await options.worker?.withdraw();
        await launch.close?.();
        for (const fault of session.parts.box?.close() ?? []) session.faults.add(fault);
        return await session.close(code);
      } finally {
        release();
      }
    },
  };
}
