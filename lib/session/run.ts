// One run of an agent: its private folder, the ways in for hooks and commands, and the session behind them.
import fs from 'node:fs';
import path from 'node:path';
import type { Host, Launch } from '../agents/adapter.ts';
import type { Recognised } from '../agents/index.ts';
import { wantsBox } from '../box/level.ts';
import { ToriError } from '../errors.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import { createRunFolder, describeRun, startingRun, type RunInfo } from '../runs/folders.ts';
import type { Project } from '../trust/project.ts';
import type { WorkerSide } from '../workers/session-side.ts';
import { planChores } from './chores.ts';
import { serveControl } from './control.ts';
import { hostOf } from './host.ts';
import { serveRelay } from './relay.ts';
import { Session } from './session.ts';
import { keepHeapSmall } from './small-heap.ts';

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

export async function openRun(asked: RunOptions): Promise<Run> {
  const { adapter, name, project, trusted, auto, watch, worker, insert } = asked;
  const parent = worker ? undefined : startingRun();
  const options = { ...asked, attended: asked.attended && !parent };
  const { attended } = options;
  const taint = parent ? (await import('../workers/parent.ts')).taintToInherit(parent) : worker?.taint;
  keepHeapSmall();

  const runFolder = createRunFolder();
  const files = { runFolder, relayFile: path.join(runFolder, 'relay') };
  const closers: (() => void)[] = [];
  const release = (): void => {
    process.off('exit', release);
    for (const close of closers.splice(0)) close();
    fs.rmSync(runFolder, { recursive: true, force: true });
  };
  process.once('exit', release);

  const control = await serveControl(runFolder, () => ({ session, insert, run: info }));
  closers.push(control.close);
  const info = (): RunInfo => ({
    pid: process.pid,
    agent: name,
    project: project.root,
    attended,
    session: session.parts.log.started ? session.parts.log.id : undefined,
    boxed: session.parts.box !== undefined,
    watched: session.parts.launch?.watched,
    socket: control.socket,
    folder: runFolder,
  });
  const onSession = (id: string): void => {
    describeRun(info());
    worker?.report({ session: id });
  };
  const { limits } = adapter.support;
  const session = new Session({
    agent: name,
    project,
    trusted,
    attended,
    auto,
    limits,
    watch,
    worker,
    taint,
    onSession,
    ...files,
  });
  describeRun(info());
  closers.push(await serveRelay(files.relayFile, (hook, payload) => answerHook(session, hook, payload)));

  let launch: Launch;
  try {
    launch = await prepare(session, await hostOf(session, options, files), options);
  } catch (error) {
    // An editor's tori lives on after a refusal.
    await session.close(1).finally(release);
    throw error;
  }
  session.launched(launch);
  if (session.parts.box || launch.watched) describeRun(info());
  closers.push(planChores(runFolder, session.faults));

  return {
    session,
    launch,
    async close(code) {
      try {
        await worker?.withdraw();
        await launch.close?.();
        for (const fault of session.parts.box?.close() ?? []) session.faults.add(fault);
        return await session.close(code);
      } finally {
        release();
      }
    },
  };
}

async function prepare(
  session: Session,
  host: Host,
  { adapter, name, project, box, running }: RunOptions,
): Promise<Launch> {
  const { attended } = session.parts;
  const boxed = box || wantsBox(project, host.cwd, attended);
  if (running || (attended && !boxed)) return adapter.launch(host);
  return (await import('../box/confine.ts')).launchConfined(session, host, { adapter, name, boxed });
}

async function answerHook({ parts }: Session, hook: string, payload: string): Promise<string> {
  if (hook.startsWith('git-')) return parts.git.onHook(hook, payload);
  if (!parts.launch) throw new ToriError('the session has not started');
  return parts.launch.onHook(hook, JSON.parse(payload));
}
