import { ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { loadRepositorySettings } from '../settings/repository.ts';
import { loadSettings, settingsFile } from '../settings/settings.ts';
import type { Project } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import { CATALOG } from './catalog.ts';
import { belongsTo, locateServer } from './locate.ts';
import { findServer, type Server } from './servers.ts';

export type Admission =
  /** `needs`: the projects whose trust it would run on. */
  | { state: 'starts'; file: string; untrusted: Project[]; needs: Project[] }
  | { state: 'waits'; project: Project; why: string }
  | { state: 'off' | 'missing'; why: string };

/** Whether a server may start for the projects that it would serve. `nearby` ones only lose their place on PATH. */
export function admit(server: Server, served: Project[], nearby: Project[] = []): Admission {
  const off = switchedOff(server, served);
  if (off) return { state: 'off', why: off };
  const untrusted = [...served, ...nearby].filter((project) => !isTrusted(project));
  const [project] = untrusted;
  const file = locateServer(server, untrusted);
  if (!file && !(project && locateServer(server, []))) {
    const advice = CATALOG[server.name] ? `Run: tori lsp install ${server.name}` : "Install it with its makers' tools.";
    return { state: 'missing', why: `${server.program} is not on your PATH. ${advice}` };
  }
  if (project && server.loads && served.includes(project)) return waits(server, project, `it loads ${server.loads}`);
  if (!file) return waits(server, project as Project, "the only copy of it is the project's own");
  const suppliers = [...served, ...nearby].filter((each) => belongsTo([each], file));
  return { state: 'starts', file, untrusted, needs: [...(server.loads ? served : []), ...suppliers] };
}

export function refusal({ state, why }: Exclude<Admission, { state: 'starts' }>): ToriError {
  return new ToriError(why, state === 'missing' ? 127 : 126);
}

function waits({ program }: Server, project: Project, because: string): Admission {
  return {
    state: 'waits',
    project,
    why: `${program} waits for trust in ${tildify(project.main)}, because ${because}.`,
  };
}

function switchedOff(server: Server, served: Project[]): string | undefined {
  const sources = [
    { file: settingsFile(), ...loadSettings() },
    ...served.map(({ root }) => ({ file: `${root}/.tori/settings.json`, ...loadRepositorySettings(root) })),
  ];
  const source = sources.find(
    ({ lsp, damaged }) => damaged ?? lsp.disabled.some((name) => findServer(name) === server),
  );
  if (source?.damaged)
    return `${server.program} was not started, because the settings may turn it off. ${source.damaged}`;
  return source && `${server.name} is turned off by lsp.disabled in ${tildify(source.file)}.`;
}
