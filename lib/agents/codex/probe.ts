import { createInterface } from 'node:readline';
import type { Environment } from '../adapter.ts';
import { listOf, objectOf } from '../shared/payload.ts';

const REQUESTS = [
  { id: 1, method: 'initialize', params: { clientInfo: { name: 'tori', version: '1' } } },
  { method: 'initialized' },
  { id: 2, method: 'hooks/list', params: {} },
];

/**
 * Asks Codex's app server whether it would run each of these hook commands. Codex skips a hook that it does not trust
 * without a word, and its TUI fires none before the first prompt. Undefined when it gives no answer.
 */
export async function wouldRunHooks(
  [file, ...args]: [string, ...string[]],
  commands: string[],
  options: { cwd: string; env: Environment; cancelSignal: AbortSignal; timeout: number },
): Promise<boolean | undefined> {
  const { execa } = await import('execa');
  const server = execa(file, [...args, 'app-server'], {
    ...options,
    extendEnv: false,
    reject: false,
    stderr: 'ignore',
  });
  server.stdin.write(REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(''));
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = objectOf(JSON.parse(line));
      if (id !== 2) continue;
      const listed = listOf(objectOf(result).data).flatMap((folder) => listOf(objectOf(folder).hooks).map(objectOf));
      const live = listed.filter(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted');
      return result ? commands.every((command) => live.some((hook) => hook.command === command)) : undefined;
    }
    return undefined;
  } finally {
    server.stdin.end();
    server.kill();
  }
}
