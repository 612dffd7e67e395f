// Ways to read what an agent's project files would run.
import path from 'node:path';
import { ToriError } from '../../errors.ts';
import { type Find, valueAt } from '../../trust/finders.ts';
import type { Finding, FolderReader } from '../../trust/finding.ts';
import { listOf, objectOf, textOf } from './payload.ts';

/** Reads each of these files, at every level at which the agent looks. */
export function scanFiles(by: string, folder: FolderReader, files: Record<string, Find[]>): Finding[] {
  return Object.entries(files).flatMap(([name, finders]) =>
    filesNamed(folder, name).flatMap((file) =>
      finders.flatMap((find) => find(file, folder)).map((found) => ({ by, file, ...found })),
    ),
  );
}

/** Those of these files that exist, from the top of the project down to where the agent starts. */
export function filesNamed(folder: FolderReader, ...names: string[]): string[] {
  return folder.levels
    .flatMap((level) => names.map((name) => path.join(level, name)))
    .filter((file) => folder.exists(file));
}

/** The hooks under a file's `hooks` key, by event: plain, or in groups. */
export const hooks: Find = (file, folder) =>
  Object.entries(objectOf(valueAt(folder.data(file), 'hooks'))).flatMap(([event, groups]) =>
    listOf(groups)
      .map(objectOf)
      .flatMap((group) => (group.hooks ? listOf(group.hooks).map(objectOf) : [group]))
      .map((hook) => ({
        what: `${event} hook`,
        runs: textOf(hook.command ?? hook.bash ?? hook.exec ?? hook.url) || undefined,
      })),
  );

export function mcpServer(name: string): string {
  return `MCP server "${name}"`;
}

/** Applies a finder to each entry of a folder. */
export function each(find: Find, names: RegExp = /./): Find {
  return (parent, folder) =>
    folder
      .list(parent)
      .filter((name) => names.test(name))
      .flatMap((name) => find(`${parent}/${name}`, folder).map((found) => ({ file: `${parent}/${name}`, ...found })));
}

/** The agent may follow a link, or parse a file, that tori would not. */
export const unreadable: Find = (file, folder) =>
  folder.data(file) === undefined && folder.text(file)?.trim() !== ''
    ? [{ what: 'settings that tori cannot read' }]
    : [];

/** A folder that lists as empty may be a link that leads out of the project. */
export const unlistable: Find = (parent, folder) =>
  folder.list(parent).length === 0 && folder.exists(`${parent}/-`) ? [{ what: 'a link out of the folder' }] : [];

/** Refuses to start where the agent has no switch that makes these findings safe. */
export function refuseFindings(found: Pick<Finding, 'file' | 'what'>[], why: string, remedy: string = ''): void {
  if (found.length === 0) return;
  const files = [...new Map(found.map(({ file, what }) => [file, `${file} (${what})`])).values()];
  const named = files.slice(0, 5).join(', ') + (files.length > 5 ? ` and ${files.length - 5} more` : '');
  throw new ToriError(
    `This folder is not trusted, and ${why}: ${named}. Read what it would run with "tori scan", then run "tori trust"${remedy}.`,
  );
}
