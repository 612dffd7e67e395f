import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { codeOf } from '../errors.ts';
import { readRegular } from '../files.ts';
import { isWithin, realPath } from '../paths.ts';
import { Damage, damageOf } from './damage.ts';

/** A file's text, or why it cannot be had. Both are undefined when there is no such file. */
export interface Content {
  text?: string;
  damaged?: string;
}

const OWN_MB = 16;
const REPOSITORY_MB = 0.25;
/** File times are coarse, so a file this fresh may change again without its times changing. */
const UNSETTLED_MS = 2000;

const cache = new Map<string, { stamp: string; settled: boolean; content: Content }>();

/**
 * Reads a settings file, for the cost of one `stat` while it stays the same: the same object is then returned.
 * `repository` is the folder that supplied the file, if one did. Such a file may not lead out of that folder.
 */
export function readCached(file: string, repository?: string): Content {
  const { stamp, changed } = stampOf(file);
  const key = `${file}\0${repository}`;
  const known = cache.get(key);
  if (known?.stamp === stamp && known.settled) return known.content;
  const settled = Date.now() - changed > UNSETTLED_MS;
  const fresh = readContent(file, repository);
  const same = known && known.content.text === fresh.text && known.content.damaged === fresh.damaged;
  const content = same ? known.content : fresh;
  // A failure may pass without the file changing, as when the process ran out of descriptors.
  cache.set(key, { stamp, settled: settled && !content.damaged, content });
  return content;
}

/** Remembers what `build` made of a content that `readCached` returned. */
export function derived<T>(build: (content: Content, file: string) => T): (file: string, repository?: string) => T {
  const values = new WeakMap<Content, T>();
  return (file, repository) => {
    const content = readCached(file, repository);
    if (!values.has(content)) values.set(content, build(content, file));
    return values.get(content) as T;
  };
}

export function readContent(file: string, repository?: string): Content {
  try {
    return { text: readText(file, repository) };
  } catch (error) {
    return { damaged: damageOf(file, error) };
  }
}

function stampOf(file: string): { stamp: string; changed: number } {
  try {
    const entry = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!entry) return { stamp: 'missing', changed: 0 };
    const { dev, ino, size, mtimeMs, ctimeMs } = entry.isSymbolicLink() ? fs.statSync(file) : entry;
    return { stamp: `${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}`, changed: ctimeMs };
  } catch (error) {
    return { stamp: String(codeOf(error)), changed: 0 };
  }
}

function readText(file: string, repository: string | undefined): string | undefined {
  if (!isPresent(file)) return undefined;
  if (repository && !isWithin(realPath(file), realPath(repository)))
    throw new Damage(file, 'is a link that leads out of the project');
  const { bytes, problem } = readRegular(file, repository ? REPOSITORY_MB : OWN_MB);
  if (!bytes) throw new Damage(file, problem ?? 'is a link to a file that does not exist');
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  throw new Damage(file, 'is not UTF-8 text', text.slice(0, text.search(/[\0\ufffd]/)).split('\n').length);
}

function isPresent(file: string): boolean {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return false;
    throw error;
  }
}
