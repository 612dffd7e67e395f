// Which agent is behind `tori wrap --acp`, and whether hooks can be put into its sessions.
import path from 'node:path';
import type { Fields } from '../settings/parse.ts';
import type { Adapter, Host, Launch } from './adapter.ts';
import { claudeBridge } from './claude/acp.ts';
import { generic } from './generic.ts';
import { ADAPTERS, recognise, type Recognised } from './index.ts';

export interface AcpAgent extends Recognised {
  /** Its name in reviews and settings. */
  name: string;
  /** Puts hooks into the session that a request with these parameters opens. */
  installHooks?(host: Host, params: Fields): Promise<Hooked>;
}

export interface Hooked extends Launch {
  params: Fields;
  /** Whether the person has just answered, in tori's dialog, all that the agent could ask about this tool call. */
  takeApproval(toolCallId: string): boolean;
}

/** A program that speaks ACP for an agent, and takes hooks for it. */
export interface Bridge extends Pick<AcpAgent, 'adapter' | 'installHooks'> {
  /** Throws if the command would run the agent without the bridge. */
  refuse(command: string[], found: Recognised | undefined): void;
}

const BRIDGES: Bridge[] = [claudeBridge];

/** Any other agent speaks ACP itself, or through a program named after it. */
const AGENTS: Adapter[] = ADAPTERS.map(
  (adapter) =>
    BRIDGES.find((bridge) => bridge.adapter.name === adapter.name)?.adapter ?? {
      ...adapter,
      programs: adapter.programs.flatMap((name) => [name, `${name}-acp`, `${name}-cli`]),
    },
);

export function recogniseAcp(command: string[]): AcpAgent {
  const [program = '', ...args] = command;
  const found = recognise(command, AGENTS);
  for (const bridge of BRIDGES) bridge.refuse(command, found);
  return found ? describe(found) : { adapter: generic, program: [program], args, name: path.basename(program) };
}

/** Behind a script of the person's, an agent is known only by the name that it gives itself. */
export function agentCalling(name: string, known: AcpAgent): AcpAgent {
  const adapter = known.adapter === generic ? recognise([name.toLowerCase()], AGENTS)?.adapter : undefined;
  return adapter ? describe({ ...known, adapter }) : known;
}

function describe(agent: Recognised): AcpAgent {
  const installHooks = BRIDGES.find(({ adapter }) => adapter === agent.adapter)?.installHooks;
  return { ...agent, name: agent.adapter.name, installHooks };
}
