import fs from 'node:fs';
import { warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { type Child, startChild } from '../project/child.ts';
import { requireTrust, trustAdvice } from '../project/offers.ts';
import { findProject, type Project } from '../trust/project.ts';
import { type Admission, admit, refusal } from './admission.ts';
import { Editor, type Incoming } from './editor.ts';
import { rootsIn } from './folders.ts';
import { searchPath } from './locate.ts';
import { relay } from './relay.ts';
import type { Server } from './servers.ts';
import { supervise } from './supervise.ts';

export interface Start {
  server: Server;
  args: string[];
  /** The caller speaks first, so the start can wait to learn the workspace. A shim's caller may never write. */
  forEditor: boolean;
  /** The folder of the agent's session, if one starts it. */
  session?: string;
}

type Admitted = Extract<Admission, { state: 'starts' }>;

const MAX_HELD = 64 * 2 ** 20;

/** Stands in for a server on stdin and stdout, starting it once its project is trusted. Gives its exit code. */
export async function serve(start: Start): Promise<number> {
  const { server, args } = start;
  const here = findProject(process.cwd());
  // These tell a caller whether the server exists. Away from the project, they load nothing from it.
  if (args.length === 1 && /^(--version|version|-V|--help|-h)$/.test(args[0] ?? ''))
    return launch(start, admitted(admit(server, [], around(start))), '/', 'inherit').exited;
  const first = admit(server, [here], around(start));
  // A debugger names no workspace, so nothing need stand between it and its caller.
  if (process.stdin.isTTY || (server.kind === 'debugger' && first.state === 'starts')) {
    if (first.state === 'waits') await requireTrust(first.project, server.program);
    const admission = admitted(admit(server, [here], around(start)));
    return supervise(launch(start, admission, process.cwd(), 'inherit'), admission.needs, server, warn);
  }
  const editor = new Editor();
  try {
    for (;;) {
      const admission = await waitForAdmission(start, editor);
      if (!admission) return 0;
      // The folder that the editor happened to be in may be an untrusted one.
      const stray = admission.untrusted.some(({ id }) => id === here.id);
      const cwd = (stray && rootsIn(editor.initialize ?? {}).find(fs.existsSync)) || process.cwd();
      const child = launch(start, admission, cwd, 'pipe');
      const outcome = await relay({ server, child, editor, needs: admission.needs });
      if (outcome !== 'again') return outcome;
    }
  } finally {
    editor.close();
  }
}

/** Holds what the editor sends until the server may start, and then puts it back. Undefined if the editor leaves. */
async function waitForAdmission(start: Start, editor: Editor): Promise<Admitted | undefined> {
  const held: Incoming[] = [];
  let [size, ended] = [0, false];
  for (;;) {
    if (!start.forEditor || held.length > 0 || ended) {
      const roots = rootsIn(editor.initialize ?? {});
      const served = (roots.length > 0 ? roots : [process.cwd()]).map(findProject);
      const admission = admit(start.server, served, around(start));
      if (admission.state === 'starts') {
        editor.putBack(held);
        return admission;
      }
      if (admission.state !== 'waits') {
        if (editor.initialize) editor.decline(editor.initialize, admission.why);
        throw refusal(admission);
      }
      const why = `${admission.why} ${trustAdvice(admission.project)}`;
      editor.tell(editor.initialize ? `${why} (it then starts by itself)` : why);
      if (ended || size > MAX_HELD) throw new ToriError(`${start.server.program} was not started.`, 126);
    }
    const incoming = await editor.next();
    if (incoming === undefined) ended = true;
    else if (incoming === 'idle') continue;
    else if (incoming.message.method === 'exit') return undefined;
    else if (incoming.message.method === 'shutdown') editor.answer(incoming.message);
    else {
      held.push(incoming);
      size += incoming.bytes.length;
    }
  }
}

function around({ session }: Start): Project[] {
  return [process.cwd(), ...(session ? [session] : [])].map(findProject);
}

function admitted(admission: Admission): Admitted {
  if (admission.state !== 'starts') throw refusal(admission);
  return admission;
}

/** The server's PATH is cleaned too: `#!/usr/bin/env node` would find an untrusted project's `node` there. */
function launch({ args }: Start, { file, untrusted }: Admitted, cwd: string, stdio: 'inherit' | 'pipe'): Child {
  const env = { ...process.env, PATH: searchPath(untrusted).join(':') || '/usr/bin:/bin' };
  return startChild(file, args, { cwd, env, stdio: stdio === 'pipe' ? ['pipe', 'pipe', 'inherit'] : stdio });
}
