// One run's box: the agent's own sandbox where its adapter declares one, and else the system's around the whole agent.
import type { Host, Launch } from '../agents/adapter.ts';
import { ToriError } from '../errors.ts';
import { realPath } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { Hazard } from '../shell/facts.ts';
import { bubblewrap } from './bubblewrap.ts';
import { fileToolHazards } from './file-tools.ts';
import { Placeholders } from './placeholders.ts';
import { planBox, type Site } from './plan.ts';
import { seatbelt } from './seatbelt.ts';
import { setAside, setAsideIfKilled } from './set-aside.ts';
import { accessTo, type Walls } from './walls.ts';

/** How one system builds a box. */
export interface Builder {
  /** Why no box can be had, and what to do. `needs` are further programs that the agent's own sandbox runs. */
  obstacle(walls: Walls, needs: string[]): string | undefined;
  /** What goes before the agent's command line. */
  prefix(walls: Walls): string[];
  /** The agent's process, where the prefix stays as its parent. */
  agentBehind?(pid: number): number;
}

export interface Box {
  walls: Walls;
  /** Whether the call can reach no other machine, so that taint need not make it ask. */
  contains(call: Call): boolean;
  /** Whether no call can have opened this file. */
  hides(file: string): boolean;
  /** Gives a hazard for each wall that a file tool would cross. */
  beforeCall(call: Call, scratch?: string[]): Hazard[];
  enclose(launch: Launch, host: Host): Launch;
  /** Gives what the person should be told. */
  close(): string[];
}

export function openBox(site: Site): Box {
  const { sandbox } = site.adapter;
  const { walls, unguarded } = planBox(site);
  const builder = process.platform === 'darwin' ? seatbelt : bubblewrap;
  const obstacle = builder.obstacle(walls, sandbox?.needs ?? []);
  if (obstacle) throw new ToriError(`${site.name} was not started, because it must run in a box, and ${obstacle}.`);

  const placeholders = sandbox && new Placeholders(sandbox.placeholders, site.project, site.runFolder);
  placeholders?.enter(site.surroundings.cwd);
  const told: string[] = [];
  const dismiss = setAsideIfKilled(unguarded);
  const notice = sandbox
    ? `${site.name} is in a box: its commands write only in the project and the temp folders, and have no network.`
    : `${site.name} is in a box: it writes only in the project, the temp folders and its own. The network stays open.`;
  return {
    walls,
    contains: ({ tool }) => sandbox !== undefined && ['shell', 'write_file', 'edit_file'].includes(tool),
    hides: (file) => accessTo(walls, realPath(file)) === 'none',
    beforeCall(call, scratch) {
      told.push(...setAside(unguarded));
      if (call.tool === 'shell') placeholders?.enter(realPath(call.cwd));
      return fileToolHazards(call, walls, scratch);
    },
    enclose: (launch, { program, env }) => ({
      ...launch,
      env: { ...launch.env, ...placeholders?.gitVariables({ ...env, ...launch.env }) },
      notices: [...(launch.notices ?? []), notice],
      ...(!sandbox && {
        command: [...builder.prefix(walls), ...(launch.command ?? [...program, ...launch.args])],
        agentBehind: builder.agentBehind,
      }),
    }),
    close() {
      placeholders?.sweep();
      told.push(...setAside(unguarded));
      dismiss();
      return told;
    },
  };
}
