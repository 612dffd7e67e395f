import fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { attempt } from '../errors.ts';
import { realPath } from '../paths.ts';
import { describe, keyName, type Notes } from './notes.ts';
import { type Fields, isFields, type KeyPath } from './parse.ts';
import type { Leaf, PerProject, Section, Shape } from './shapes.ts';
import { nearName, sameName, suggestion } from './suggest.ts';

/**
 * A file's values with the defaults filled in. A bad value is ignored with a message and the rest is kept,
 * unless a limit would go with it: a bad limit takes its closed value, and a misplaced one fails the file.
 * `foreign` gives the message for a top-level key that is not in the table, or nothing to let it pass.
 */
export function readShape(shape: Section, notes: Notes, foreign: (key: string) => string | undefined): Fields {
  return read(shape, notes.fields, []) as Fields;

  function read(part: Shape, value: unknown, at: KeyPath): unknown {
    if (part.kind === 'leaf') return readLeaf(part, value, at);
    const fields = isFields(value) ? value : {};
    if (value !== undefined && value !== null && !isFields(value))
      drop(part, value, at, `${keyName(at)} must hold keys and values, not ${describe(value)}.`);
    return part.kind === 'section' ? readSection(part, fields, at) : readProjects(part, fields, at);
  }

  function readLeaf(leaf: Leaf, value: unknown, at: KeyPath): unknown {
    if (value === undefined) return leaf.initial;
    const tidy = leaf.read(value);
    if (tidy !== undefined) return tidy;
    const found = Array.isArray(value) && leaf.schema.items ? 'a list with other values' : describe(value);
    const outcome = leaf.closed === undefined ? 'It is ignored.' : `It is read as ${JSON.stringify(leaf.closed)}.`;
    notes.warn(at, `${keyName(at)} must be ${leaf.expects}, not ${found}. ${outcome}`);
    return leaf.closed ?? leaf.initial;
  }

  function readSection(part: Section, fields: Fields, at: KeyPath): Fields {
    const { keys } = part;
    const names = Object.keys(keys);
    const typed = new Map<string, string>();
    for (const [key, value] of Object.entries(fields)) {
      const name = sameName(key, names);
      const here = [...at, key];
      if (name && typed.has(name)) notes.fail(here, `${keyName(here)} is given twice. Keep one.`);
      else if (name) typed.set(name, key);
      else {
        const near = at.length > 0 ? meantKey(key, part) : nearName(key, names);
        const message = `${keyName(here)} is not a setting. ${suggestion(near ?? key, names)}`;
        const other = near || at.length > 0 ? message : foreign(key);
        if (other) drop(near ? keys[near] : undefined, value, here, other);
      }
    }
    const entries = Object.entries(keys).map(([name, inner]) => {
      const key = typed.get(name);
      return [name, read(inner, key === undefined ? undefined : fields[key], [...at, key ?? name])] as const;
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function readProjects({ each }: PerProject, fields: Fields, at: KeyPath): Fields {
    const projects: Fields = {};
    for (const [key, value] of Object.entries(fields)) {
      const here = [...at, key];
      const folder = settingsPath(key);
      if (!folder) drop(each, value, here, `${keyName(here)} must be a project's path, starting with / or ~/.`);
      else if (key.includes('*'))
        drop(each, value, here, `${keyName(here)} is a pattern. Name the folder above instead.`);
      else if (folder in projects) drop(each, value, here, `${keyName(here)} names the same folder as an earlier key.`);
      else {
        const near = misspeltFolder(folder);
        if (near) notes.warn(here, `${keyName(here)} does not exist. Did you mean the folder "${near}"?`);
        const entry = read(each, value, here);
        if (entry !== undefined) projects[folder] = entry;
      }
    }
    return projects;
  }

  function drop(part: Shape | undefined, value: unknown, at: KeyPath, message: string): void {
    if (holdsLimit(part, value)) notes.fail(at, `${message} A limit would be lost with it, so mend it to go on.`);
    else notes.warn(at, `${message} It is ignored.`.replace(/ +/g, ' '));
  }
}

/** A path as written in the settings, made absolute and with links followed. Undefined for a relative one. */
export function settingsPath(written: string): string | undefined {
  const expanded = written.trim().replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());
  return path.isAbsolute(expanded) ? realPath(path.resolve(expanded)) : undefined;
}

/** Settings are shared between machines, so a missing folder is worth a word only beside one of a like name. */
function misspeltFolder(folder: string): string | undefined {
  if (fs.existsSync(folder)) return undefined;
  return attempt(() => nearName(path.basename(folder), fs.readdirSync(path.dirname(folder))));
}

/** `agnets` and `allowedAgents` both mean `agents`. */
function meantKey(typed: string, { keys }: Section): string | undefined {
  const names = Object.keys(keys);
  return nearName(typed, names) ?? names.find((name) => typed.toLowerCase().includes(name.toLowerCase()));
}

function holdsLimit(part: Shape | undefined, value: unknown): boolean {
  if (!part) return false;
  if (part.kind === 'leaf') return part.closed !== undefined && value !== part.initial;
  if (Array.isArray(value) && value.some(isFields))
    return value.some((each) => holdsLimit(part.kind === 'section' ? part : part.each, each));
  // A limit's value, given straight to the section that should hold its key.
  const leaves = part.kind === 'section' ? Object.values(part.keys).filter((each) => each.kind === 'leaf') : [];
  if (leaves.some((leaf) => leaf.read(value) !== undefined && holdsLimit(leaf, value))) return true;
  if (!isFields(value)) return false;
  return Object.entries(value).some(([key, inner]) =>
    holdsLimit(part.kind === 'section' ? part.keys[meantKey(key, part) ?? ''] : part.each, inner),
  );
}
