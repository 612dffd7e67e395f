import { tildify } from '../paths.ts';
import { visible } from '../terminal/sanitise.ts';
import { findProject } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import { type Admission, admit } from './admission.ts';
import { CATALOG, describeSource } from './catalog.ts';
import { locateServer } from './locate.ts';
import { type Server, SERVERS } from './servers.ts';

export interface Row extends Pick<Server, 'name' | 'program' | 'kind'> {
  needsTrust: boolean;
  /** What a start in this folder would do. */
  state: Admission['state'];
  path: string | null;
  catalog: string | null;
}

const STATES: Record<Row['state'], string> = {
  starts: 'starts',
  waits: 'waits for trust',
  off: 'turned off',
  missing: 'not installed',
};

export function listServers(folder: string): Row[] {
  const project = findProject(folder);
  return SERVERS.map((server) => {
    const { name, program, kind, loads } = server;
    const source = CATALOG[name];
    return {
      name,
      program,
      kind,
      needsTrust: loads !== undefined,
      state: admit(server, [project]).state,
      path: locateServer(server, isTrusted(project) ? [] : [project]) ?? locateServer(server, []) ?? null,
      catalog: source ? describeSource(source) : null,
    };
  });
}

export function formatList(rows: Row[]): string {
  const width = Math.max(...rows.map(({ name }) => name.length)) + 2;
  const line = (name: string, trust: string, state: string, from: string): string =>
    `${name.padEnd(width)}${trust.padEnd(13)}${state.padEnd(17)}${from}`.trimEnd();
  return [
    line('SERVER', 'NEEDS TRUST', 'HERE', 'FROM'),
    ...rows.map(({ name, needsTrust, state, path, catalog }) =>
      line(name, needsTrust ? 'yes' : 'no', STATES[state], path ? visible(tildify(path)) : (catalog ?? '')),
    ),
  ].join('\n');
}
