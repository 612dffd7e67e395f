import fs from 'node:fs';
import path from 'node:path';
import type { TranscriptFormat, TranscriptHead } from '../agents/transcript.ts';
import { TRANSCRIPT_FORMATS } from '../agents/transcripts.ts';
import { attempt, messageOf, ToriError } from '../errors.ts';
import { tildify } from '../paths.ts';
import { isIgnored } from '../snapshots/ignore.ts';
import { findProject, type Project } from '../trust/project.ts';
import { rowsOf } from './rows.ts';

export interface Transcript extends TranscriptHead {
  file: string;
  format: TranscriptFormat;
}

/** A file that has not said whose it is by then is no transcript. */
const MOST_HEAD_ROWS = 1000;

/** Finds transcripts, and looks at each file and folder once however many are imported. */
export class TranscriptFinder {
  private readonly heads = new Map<string, Transcript | undefined>();
  private readonly listings = new Map<string, string[]>();

  /** A file that the person named, or every conversation under a folder. */
  at(given: string): Transcript[] {
    const file = path.resolve(given);
    try {
      const stats = fs.statSync(file);
      if (!stats.isDirectory() && !stats.isFile()) throw new Error('it is not a regular file; save it to one first');
      const found = stats.isDirectory() ? this.conversationsUnder(file) : [readHead(file) ?? []].flat();
      if (found.length > 0) return found;
    } catch (error) {
      throw new ToriError(`Cannot read ${tildify(file)} (${messageOf(error)}).`);
    }
    throw new ToriError(
      `${tildify(file)} holds no transcript that tori knows. They are kept under ${transcriptPlaces()}.`,
    );
  }

  /** The conversations that were held in any worktree of the project. */
  of(project: Project): Transcript[] {
    const all = TRANSCRIPT_FORMATS.flatMap((format) => format.folders(process.env)).flatMap((folder) =>
      this.conversationsUnder(folder),
    );
    const own = new Set([...new Set(all.map(({ cwd }) => cwd))].filter((cwd) => projectAt(cwd).id === project.id));
    return all.filter(({ cwd }) => own.has(cwd));
  }

  subagentsOf({ file, format, conversation }: Transcript): Transcript[] {
    const near = format.subagentFolders(file).flatMap(({ folder, deep }) => this.under(folder, deep));
    const family = new Set([conversation]);
    const found: Transcript[] = [];
    // Sorted by name, a subagent's subagent comes after its parent.
    for (const each of near) {
      if (each.parent === undefined || !family.has(each.parent) || family.has(each.conversation)) continue;
      family.add(each.conversation);
      found.push(each);
    }
    return found;
  }

  private conversationsUnder(folder: string): Transcript[] {
    return this.under(folder, true).filter(({ parent }) => parent === undefined);
  }

  private under(folder: string, deep: boolean): Transcript[] {
    const key = `${deep} ${folder}`;
    const files = this.listings.get(key) ?? attempt(() => listRows(folder, deep)) ?? [];
    this.listings.set(key, files);
    return files.flatMap((file) => {
      if (!this.heads.has(file))
        this.heads.set(
          file,
          attempt(() => readHead(file)),
        );
      return this.heads.get(file) ?? [];
    });
  }
}

/** The project of a folder that may be gone. A removed worktree is not taken for part of the tree that ignored it. */
export function projectAt(cwd: string): Project {
  const project = findProject(cwd);
  const wasWorktree = !fs.existsSync(cwd) && (isIgnored(project, cwd, true) || /\/\.?worktrees\//.test(cwd));
  return wasWorktree ? { id: project.id, main: project.main, root: cwd } : project;
}

export function transcriptPlaces(): string {
  return TRANSCRIPT_FORMATS.map((format) => tildify(format.folders(process.env)[0] ?? '')).join(' and ');
}

function readHead(file: string): Transcript | undefined {
  const readers = TRANSCRIPT_FORMATS.map((format) => ({ format, recognise: format.recognise(file) }));
  let left = MOST_HEAD_ROWS;
  for (const row of rowsOf(file)) {
    for (const { format, recognise } of readers) {
      const head = row && recognise(row);
      if (head) return { ...head, cwd: path.resolve('/', head.cwd), file, format };
    }
    if (--left === 0) break;
  }
  return undefined;
}

function listRows(folder: string, deep: boolean): string[] {
  return fs
    .readdirSync(folder, { recursive: deep, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort();
}
