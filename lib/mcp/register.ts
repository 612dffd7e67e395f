// What an adapter needs to give a worker tori's own tools.
import path from 'node:path';
import type { ToolServer } from '../agents/adapter.ts';
import { ADAPTERS } from '../agents/index.ts';
import { packageFile } from '../package-root.ts';
import { statePath } from '../paths.ts';
import type { FolderReader } from '../trust/finding.ts';
import { toolsFor } from './tools.ts';

const NAME = 'tori';

export function toolServer(runFolder: string, folder: FolderReader, trusted: boolean): ToolServer {
  return {
    name: NAME,
    command: process.execPath,
    args: [packageFile('dist/tori.cjs'), 'mcp'],
    // Spelled out, since some agents strip variables. Neither is a secret, and neither gives a right.
    env: { TORI_SESSION: path.basename(runFolder), XDG_STATE_HOME: path.dirname(statePath()), NODE_OPTIONS: '' },
    tools: toolsFor('worker').map(({ tool }) => tool),
    hasNamesake: () =>
      trusted &&
      ADAPTERS.flatMap((adapter) => adapter.scan(folder)).some(({ file, what }) =>
        new RegExp(`["/]\\W*${NAME}(?![a-z])`, 'i').test(`${file} ${what}`),
      ),
  };
}
