import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Recognised } from '../agents/index.ts';
import { warn } from '../cli/output.ts';
import { startAgent } from '../terminal/agent-process.ts';
import type { Project } from '../trust/project.ts';
import { openFolder } from '../trust/reader.ts';
import { isTrusted } from '../trust/store.ts';

/** `--version`, `login` and the like make no tool call and need no session. They can still load a folder's code. */
export async function runErrand({ adapter, program, args }: Recognised, project: Project): Promise<number> {
  const run = async (command: string[], cwd: string): Promise<number> =>
    (await startAgent({ command, env: process.env, cwd })).exited;
  const here = process.cwd();
  if (isTrusted(project) || adapter.scan(openFolder(project.root, here)).length === 0)
    return run([...program, ...args], here);
  if (adapter.restrictErrand) return run([...program, ...adapter.restrictErrand, ...args], here);

  warn(`This folder is not trusted and has settings for ${adapter.title}, so the command runs in an empty folder.`);
  const empty = fs.mkdtempSync(path.join(tmpdir(), 'tori-'));
  try {
    return await run([...anchored(program), ...args], empty);
  } finally {
    fs.rmSync(empty, { recursive: true, force: true });
  }
}

/** A command line that works from another folder. A folder that is merely named like a package is not taken for it. */
export function anchored(command: string[]): string[] {
  const isPath = (word: string): boolean =>
    /^\.\.?(\/|$)/.test(word) ||
    (/^[^@].*(\/|\.([cm]?[jt]s|py|sh)$)/.test(word) && fs.existsSync(word) && fs.statSync(word).isFile());
  return command.map((word) => (isPath(word) ? path.resolve(word) : word));
}
