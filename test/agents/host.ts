// Launches an adapter against a host that records its events.
import fs from 'node:fs';
import path from 'node:path';
import { openFolder } from '../../lib/trust/reader.ts';
import { sandbox } from '../support/sandbox.ts';

/** The project of the recorded payloads. */
export const RECORDED = '/home/u/proj';

export async function launchWith(adapter, { args = [], env = {}, files = {}, homeFiles = {}, ...more } = {}) {
  const box = sandbox({ files, homeFiles, git: false });
  const events = [];
  const replies = [];
  const host = {
    program: [adapter.name],
    args,
    env: { ...box.env, ...env },
    cwd: box.project,
    project: box.project,
    trusted: true,
    attended: true,
    folder: openFolder(box.project, box.project),
    runFolder: box.temp,
    relayFile: path.join(box.temp, 'relay'),
    relay: (hook) => ['/bin/bash', '-p', '/a tori/relay.sh', host.relayFile, hook],
    allows: () => true,
    mayChange: () => true,
    async send(event) {
      events.push(event);
      return (event.type !== 'result' && replies.shift()) || { decision: 'allow' };
    },
    ...more,
  };
  const launch = await adapter.launch(host);
  const recorded = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, `payloads/${adapter.name}.json`), 'utf8'));
  return {
    box,
    launch,
    events,
    /** What the session will answer next. */
    replies,
    recorded,
    /** Relays a recorded payload. Its name is its hook's, with a dash and more where there are several. */
    play: (name, changes = {}) =>
      launch.onHook(name.replace(/-.*/, '').replace(/^event\..*/, 'event'), { ...recorded[name], ...changes }),
    calls: () => events.filter(({ type }) => type === 'call').map(({ call }) => call),
    outcomes: () => events.filter(({ type }) => type === 'result').map(({ outcome }) => outcome),
    /** What the folder's rules say of a command line. */
    ruleFor: (command, name) =>
      launch.folderRule(
        { tool: 'shell', name, command },
        command.split(' && ').map((each) => each.split(' ')),
      )?.decision,
  };
}

export function scanWith(adapter, files) {
  const { project } = sandbox({ files, git: false });
  return adapter
    .scan(openFolder(project, project))
    .map(({ file, what, runs }) => [file, what, runs].filter(Boolean).join(': '));
}
