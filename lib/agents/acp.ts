// Which agent is behind `tori wrap --acp`, and whether hooks can be put into its sessions.
import path from 'node:path';
import type { Fields } from '../settings/parse.ts';
import type { Adapter, Host, Launch } from './adapter.ts';
import { claudeAcp, installClaudeHooks, refuseClaudeCli } from './claude/acp.ts';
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

/** An agent that does not speak ACP itself has a bridge, named after it. */
const AGENTS: Adapter[] = [
  claudeAcp,
  ...ADAPTERS.filter(({ name }) => name !== claudeAcp.name).map((adapter) => ({
    ...adapter,
    programs: adapter.programs.flatMap((name) => [name, `${name}-acp`, `${name}-cli`]),
  })),
];

export function recogniseAcp(command: string[]): AcpAgent {
  const [program = '', ...args] = command;
  const found = recognise(command, AGENTS);
  refuseClaudeCli(command, found);
  return found ? describe(found) : { adapter: generic, program: [program], args, name: path.basename(program) };
}

/** Behind a script of the person's, an agent is known only by the name that it gives itself. */
export function agentCalling(name: string, known: AcpAgent): AcpAgent {
  const adapter = known.adapter === generic ? recognise([name.toLowerCase()], AGENTS)?.adapter : undefined;
  return adapter ? describe({ ...known, adapter }) : known;
}

function describe(agent: Recognised): AcpAgent {
  const installHooks = agent.adapter === claudeAcp ? installClaudeHooks : undefined;
  return { ...agent, name: agent.adapter.name, installHooks };
}
