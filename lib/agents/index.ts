import path from 'node:path';
import type { Adapter } from './adapter.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { demo } from './demo.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';

export const ADAPTERS: Adapter[] = [claude, codex, gemini, opencode, copilot, pi];

/** Programs that start the one named among their arguments. */
const RUNNERS = new Set(['npx', 'npm', 'pnpx', 'pnpm', 'yarn', 'bunx', 'bun', 'node', 'env', 'nice', 'caffeinate']);
const RUNNER_WORD = /^(-.*|\w+=.*|exec|dlx|x|\d+)$/s;

export interface Recognised {
  adapter: Adapter;
  program: string[];
  args: string[];
}

/** The adapter for a command line, by the name of its program or package, also behind `npx` and the like. */
export function recognise(command: string[], among: Adapter[] = [...ADAPTERS, demo]): Recognised | undefined {
  for (const [index, word] of command.entries()) {
    const isPackageOption = /^(-p|--package)$/.test(command[index - 1] ?? '');
    if (isPackageOption || (index > 0 && RUNNER_WORD.test(word))) continue;
    const adapter = among.find((each) => names(each, word));
    if (adapter) return { adapter, program: command.slice(0, index + 1), args: command.slice(index + 1) };
    if (!RUNNERS.has(path.basename(word))) break;
  }
  return undefined;
}

/** Whether some agent keeps its hooks or permissions at this path. */
export function isAgentSettings(file: string): boolean {
  const lower = `${file.toLowerCase()}/`;
  return GUARD_FILES.some((name) => lower.includes(name));
}

/** A repository's own rules for the gate are guarded like an agent's. */
export const GUARD_FILES = ['.tori/settings.json', ...ADAPTERS.flatMap((each) => each.guardFiles)].map(
  (name) => `/${name.replace(/\/?$/, '/').toLowerCase()}`,
);

function names({ programs, packages }: Adapter, word: string): boolean {
  const name = word.replace(/(?<=[^/])@[^/]*$/, '');
  return (
    programs.includes(path.basename(name).replace(/\.(exe|[cm]?js)$/, '')) ||
    packages.some((each) => name === each || word.includes(`/node_modules/${each}/`))
  );
}
