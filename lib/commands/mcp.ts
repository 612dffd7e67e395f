import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { warn } from '../cli/output.ts';

export function define(command: Command): void {
  examples(command, 'claude mcp add --scope user tori -- tori mcp').action(async () => {
    if (process.stdin.isTTY) warn('This is an MCP server, for an agent to start. Ctrl-D ends it.');
    (await import('../mcp/server.ts')).serveMcp();
  });
}
