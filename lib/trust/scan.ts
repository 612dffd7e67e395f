import path from 'node:path';
import type { Adapter } from '../agents/adapter.ts';
import { ADAPTERS } from '../agents/index.ts';
import { count } from '../cli/output.ts';
import { messageOf } from '../errors.ts';
import { type Repository, repositoryAt } from '../git/repositories.ts';
import { redactShapes } from '../secrets/shapes.ts';
import type { Finding, FolderReader } from './finding.ts';
import type { Project } from './project.ts';
import { openFolder } from './reader.ts';
import { scanGit } from './scan-git.ts';
import { TOOL_FILES, type ToolFile } from './tool-files.ts';
import { walk } from './walk.ts';

/** Who is named for what the scan could not look at. */
const UNREAD = 'unread';

const PATIENCE_MS = 5000;

/**
 * What a project would run, found without running anything. `cwd` is where an agent would start.
 * The walk ends after `patience` ms, and what it left out is then a finding.
 */
export function scanProject(project: Project, cwd: string, patience: number = PATIENCE_MS): Finding[] {
  const unread: Finding[] = [];
  const noteUnread = (file: string, what: string): void => void unread.push({ by: UNREAD, file: file || '.', what });
  const reader = openFolder(project.root, cwd, noteUnread);
  const tools = toolsByName();
  const agents = agentsByName();
  const ofAgents = ADAPTERS.flatMap((adapter) => scanAgent(adapter, reader));
  const repositories: Repository[] = [];
  const found: Finding[] = [];

  const deadline = performance.now() + patience;
  for (const { folder, entries, waiting } of walk(project.root)) {
    if (!entries) noteUnread(folder, 'cannot be listed');
    for (const { name } of entries ?? []) {
      const lower = name.toLowerCase();
      // Trust also covers an agent that is started in another folder of the project.
      for (const adapter of (folder && agents.get(lower)) || [])
        ofAgents.push(...scanAgent(adapter, { ...reader, levels: [folder] }));
      const repository =
        lower === '.git' || lower === 'head' ? repositoryAt(path.join(project.root, folder)) : undefined;
      if (repository) repositories.push(repository);
      for (const [tool, file] of tools.get(lower) ?? []) {
        found.push(...scanFile(tool, path.join(folder, name, ...file.split('/').slice(1)), reader));
      }
    }
    if (waiting > 0 && performance.now() > deadline) {
      noteUnread(
        '',
        `${count(waiting, 'deeper folder')} not looked at, to save time${patience < PATIENCE_MS ? '; tori scan goes further' : ''}`,
      );
      break;
    }
  }

  const all = [...scanGit(project, repositories), ...ofAgents, ...found, ...unread];
  return [...new Map(all.map(redacted).map((finding) => [JSON.stringify(finding), finding])).values()];
}

/** One plain word at a time, so that no command can hide as a credential. */
function redacted(finding: Finding): Finding {
  return finding.runs ? { ...finding, runs: finding.runs.replace(/[^\s;|&$`()<>'"]+/g, redactShapes) } : finding;
}

function scanFile({ by, find }: ToolFile, file: string, reader: FolderReader): Finding[] {
  return reader.exists(file) ? find(file, reader).map((found) => ({ by, file, ...found })) : [];
}

function scanAgent(adapter: Adapter, reader: FolderReader): Finding[] {
  try {
    return adapter.scan(reader);
  } catch (error) {
    return [
      { by: UNREAD, file: '.', what: `the settings for ${adapter.title} are not understood (${messageOf(error)})` },
    ];
  }
}

/** The names that each adapter looks for, learnt by showing it an empty folder. */
function agentsByName(): Map<string, Set<Adapter>> {
  const byName = new Map<string, Set<Adapter>>();
  for (const adapter of ADAPTERS) {
    const note = (file: string): undefined =>
      void byName.set(firstName(file), (byName.get(firstName(file)) ?? new Set<Adapter>()).add(adapter));
    scanAgent(adapter, {
      levels: [''],
      text: note,
      data: note,
      exists: (file) => note(file) ?? false,
      list: (file) => note(file) ?? [],
    });
  }
  return byName;
}

function toolsByName(): Map<string, [ToolFile, string][]> {
  const byName = new Map<string, [ToolFile, string][]>();
  for (const tool of TOOL_FILES) {
    for (const file of tool.files) byName.set(firstName(file), [...(byName.get(firstName(file)) ?? []), [tool, file]]);
  }
  return byName;
}

/** In lower case, as macOS compares names. */
function firstName(file: string): string {
  return file.toLowerCase().split('/')[0] ?? '';
}
