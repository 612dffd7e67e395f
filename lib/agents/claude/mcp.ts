// tori's own MCP server in one run of Claude Code.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Host } from '../adapter.ts';
import { findFlag, optionsOf } from '../shared/args.ts';
import { objectOf } from '../shared/payload.ts';

export interface Registered {
  args: string[];
  isOwnTool?(payload: Record<string, unknown>): boolean;
}

export function registerTools({ toolServer, runFolder }: Host, given: string[]): Registered {
  if (!toolServer || findFlag(given, '--strict-mcp-config')) return { args: given };
  const { name, command, args, env, tools } = toolServer;
  const file = path.join(runFolder, 'claude-mcp.json');
  writeFileSync(file, JSON.stringify({ mcpServers: { [name]: { command, args, env } } }), { mode: 0o600 });
  return {
    // Last, since the last server of a name wins. With `=`, since the flag would take the words after it too.
    args: given.toSpliced(optionsOf(given).length, 0, `--mcp-config=${file}`),
    isOwnTool(payload) {
      const server = objectOf(payload.mcp_server);
      const isOurs = server.name === name && server.source === 'dynamic';
      return isOurs && tools.some((tool) => payload.tool_name === `mcp__${name}__${tool}`);
    },
  };
}
