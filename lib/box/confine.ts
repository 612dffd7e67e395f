// What is put around an agent as it starts: the box, and the exec watch when nobody is watching.
import type { Adapter, Host, Launch } from '../agents/adapter.ts';
import { generic } from '../agents/generic.ts';
import type { Session } from '../session/session.ts';
import { requireProgram } from '../terminal/program.ts';
import { openBox } from './box.ts';
import { watchScripts } from './script-watch.ts';

export interface Confinement {
  adapter: Adapter;
  name: string;
  boxed: boolean;
}

export async function launchConfined(
  session: Session,
  host: Host,
  { adapter, name, boxed }: Confinement,
): Promise<Launch> {
  const { parts } = session;
  // It starts behind a launcher, which would hide that it is missing.
  requireProgram({ command: host.program, env: host.env, cwd: host.cwd });
  // An agent without hooks brings a watch of its own.
  const watch = parts.attended || adapter === generic ? undefined : watchScripts(session, host);
  try {
    const site = { adapter, name, project: parts.project, runFolder: host.runFolder };
    const box = (parts.box = boxed ? openBox({ ...site, surroundings: parts.surroundings(host.cwd) }) : undefined);
    const args = (box && (await adapter.sandbox?.argumentsFor(host, box.walls))) ?? host.args;
    const plain = await adapter.launch({ ...host, args });
    const watched = watch?.enclose(plain) ?? plain;
    return box?.enclose(watched, host) ?? watched;
  } catch (error) {
    await watch?.abandon?.();
    throw error;
  }
}
