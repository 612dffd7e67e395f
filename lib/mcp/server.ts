// `tori mcp`: the table's tools on stdio. Each call goes to the session's socket, which alone decides it.
import path from 'node:path';
import { type CallToolResult, INVALID_PARAMS, ProtocolError, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../errors.ts';
import type { Role } from '../protocol/caller.ts';
import { request } from '../protocol/client.ts';
import { jsonSchemaOf } from '../protocol/json-schema.ts';
import { localCaller, sessionCaller } from '../protocol/local.ts';
import { enclosingRun, knownRuns, type RunInfo } from '../runs/folders.ts';
import { soundLines } from './lines.ts';
import { type McpTool, toolsFor } from './tools.ts';

/** A push, or a worker's setup command, may take long. The client can cancel. */
const CALL_MS = 30 * 60_000;
const ROLE_POLL_MS = 2000;

export function serveMcp(): void {
  const run = knownRuns().find(({ folder }) => path.basename(folder) === process.env.TORI_SESSION) ?? enclosingRun();
  const input = process.stdin.pipe(soundLines((refusal) => process.stdout.write(`${JSON.stringify(refusal)}\n`)));
  serveStdio(() => createServer(run), { transport: new StdioServerTransport(input, process.stdout) });
}

function createServer(run: RunInfo | undefined): Server {
  const server = new Server(
    { name: 'tori', version: manifest.version },
    { capabilities: { tools: { listChanged: true } } },
  );
  const roleNow = (): Role => (run ? sessionCaller(run) : localCaller()).role;
  const toolsNow = (role: Role = roleNow()): McpTool[] => (run || role === 'person' ? toolsFor(role) : []);

  server.setRequestHandler('tools/list', () => {
    // The title also has the compiled code kept, now that what a start needs has run.
    process.title = 'tori mcp';
    return { tools: toolsNow().map(listed) };
  });
  server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal } }) => {
    // A tool that has left the list still goes to the session, which says why and records the attempt.
    const tool = (run ? toolsFor('agent') : toolsNow()).find((each) => each.tool === params.name);
    if (!tool) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${JSON.stringify(params.name.slice(0, 60))}.`);
    return call(run, tool, params.arguments, signal).then(
      (result) => said(typeof result === 'string' ? result : JSON.stringify(result)),
      (error) => ({ ...said(messageOf(error)), isError: true }),
    );
  });

  // `tori away` and `tori back` change the role.
  if (run?.attended) {
    let role = roleNow();
    setInterval(() => {
      if (role !== (role = roleNow())) server.sendToolListChanged().catch(() => {});
    }, ROLE_POLL_MS).unref();
  }
  return server;
}

async function call(
  run: RunInfo | undefined,
  { method }: McpTool,
  params: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  if (run) return request(run, method, params, { asSession: true, timeoutMs: CALL_MS, signal });
  return (await import('../protocol/call.ts')).callMethod(localCaller(), method, params);
}

function listed({ tool, summary, params = {}, audit }: McpTool): Tool {
  const inputSchema = jsonSchemaOf(params) as Tool['inputSchema'];
  return { name: tool, description: `${summary}.`, inputSchema, annotations: { readOnlyHint: audit === 'polled' } };
}

function said(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}
