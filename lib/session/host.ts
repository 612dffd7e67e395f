// What an adapter is given of its run.
import type { Host } from '../agents/adapter.ts';
import { brandDescendants } from '../runs/brand.ts';
import { openFolder } from '../trust/reader.ts';
import { relayCommand } from './relay.ts';
import type { RunOptions } from './run.ts';
import type { Session } from './session.ts';

export async function hostOf(
  session: Session,
  { program, args, project, cwd = process.cwd(), trusted, attended, stop }: RunOptions,
  { runFolder, relayFile }: Pick<Host, 'runFolder' | 'relayFile'>,
): Promise<Host> {
  const folder = openFolder(project.root, cwd);
  // The agent is branded after its start, which would wait for the C library, and before its first call.
  let branded = false;
  return {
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
}
