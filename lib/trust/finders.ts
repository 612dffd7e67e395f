// Ways to read what a tool's file would run.
import { isFields } from '../settings/parse.ts';
import type { Finding, FolderReader } from './finding.ts';

export type Found = Pick<Finding, 'what' | 'runs'> & { file?: string };
export type Find = (file: string, folder: FolderReader) => Found[];

/** A script's one command, or how many lines it has. */
export function gistOf(text: string | undefined): string | undefined {
  const code = text
    ?.split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  if (!code?.[0] || text?.includes('\0')) return undefined;
  return code.length === 1 ? code[0] : `${code[0]} … (${code.length} lines)`;
}

export function itself(what: string): Find {
  return () => [{ what }];
}

export function script(what: string): Find {
  return (file, folder) => [{ what, runs: gistOf(folder.text(file)) }];
}

/** The pattern's groups are a setting's name and its value. */
export function lines(pattern: RegExp, what = (name: string): string => `setting ${name}`): Find {
  return (file, folder) =>
    (folder.text(file) ?? '').split(/\r\n?|\n/).flatMap((line) => {
      const [, name, runs] =
        pattern.exec(
          line
            .trimEnd()
            .replace(/^\ufeff/, '')
            .replace(/\s+/g, ' ')
            .slice(0, 2000),
        ) ?? [];
      return name ? { what: what(name), runs: runs || undefined } : [];
    });
}

export function keys(...paths: string[]): Find {
  return (file, folder) => {
    const data = folder.data(file);
    return paths.flatMap((key) => {
      const value = valueAt(data, key);
      return value ? { what: `setting ${key}`, runs: commandOf(value) } : [];
    });
  };
}

export function children(key: string, names: RegExp, what: (name: string) => string): Find {
  return (file, folder) => {
    const parent = valueAt(folder.data(file), key);
    return Object.entries(isFields(parent) ? parent : {})
      .filter(([name, value]) => names.test(name) && value && value !== true)
      .map(([name, value]) => ({ what: what(name), runs: commandOf(value) }));
  };
}

export function plugins(key: string, what: string): Find {
  return (file, folder) => listOf(valueAt(folder.data(file), key)).map((plugin) => ({ what, runs: commandOf(plugin) }));
}

/** `.prettierrc` may be JSON or YAML, so the word is enough. */
export function prettierPlugins(file: string, folder: FolderReader): Found[] {
  const text = folder.text(file) ?? '';
  if (!/plugins|\\u/.test(text)) return [];
  const named =
    /\.prettierrc$/.test(file) && !/^\s*\{/.test(text) ? [] : plugins('plugins', 'formatter plugin')(file, folder);
  return named.length > 0 ? named : [{ what: 'formatter plugin' }];
}

export function hookScripts(hooks: string, folder: FolderReader): Found[] {
  return folder
    .list(hooks)
    .filter((name) => /^[a-z][a-z\d-]+$/.test(name))
    .map((name) => ({
      file: `${hooks}/${name}`,
      what: `${name} hook, once installed`,
      runs: gistOf(folder.text(`${hooks}/${name}`)),
    }));
}

export function tasks(list: unknown): Found[] {
  return listOf(list).map((task) => ({
    what: `task "${commandOf(valueAt(task, 'label')) ?? ''}"${valueAt(task, 'runOptions.runOn') === 'folderOpen' ? ', run on opening' : ''}`,
    runs: commandOf(task),
  }));
}

export function mise(file: string, folder: FolderReader): Found[] {
  const found = [
    children('hooks', /./, (name) => `${name} hook`),
    children('tasks', /./, (name) => `task "${name}"`),
    children('plugins', /./, (name) => `plugin "${name}"`),
    keys('env._.source', 'env._.path', 'watch_files'),
    lines(/(exec)\s*\(\s*command\s*=\s*(.*)\)/, () => 'command in a template'),
  ].flatMap((find) => find(file, folder));
  return found.length > 0 ? found : [{ what: 'tools and environment, set on entering the folder' }];
}

export function valueAt(data: unknown, key: string): unknown {
  return key
    .split('.')
    .filter(Boolean)
    .reduce((value, part) => (isFields(value) ? value[part] : undefined), data);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value ? [value] : [];
}

/** The depth is limited because YAML can hold a list inside itself. */
function commandOf(value: unknown, depth: number = 0): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null || depth > 3) return undefined;
  const named = isFields(value)
    ? [value.command ?? value.run ?? value.script ?? value.path ?? value.url ?? value.name, value.args]
    : [];
  const parts = named[0] ? named : Object.values(value).slice(0, 20);
  return parts.flatMap((part) => commandOf(part, depth + 1) ?? []).join(' ') || undefined;
}
