// tori's own tools pass the gate as bookkeeping, so they neither ask nor taint.
import type { Call } from '../../session/events.ts';
import type { Host } from '../adapter.ts';

export const asOwnTool = (call: Call): Call => ({ ...call, tool: 'bookkeeping', input: undefined });

/**
 * For an agent whose hooks give a tool's name and not its server. Where something of the folder's goes by tori's name,
 * the two could not be told apart, so there is no server to register and no name is special.
 */
export function withOwnTools(host: Host, nameOf: (server: string, tool: string) => string): Host {
  const server = host.toolServer;
  if (!server || server.hasNamesake()) return { ...host, toolServer: undefined };
  const names = new Set(server.tools.map((tool) => nameOf(server.name, tool)));
  return {
    ...host,
    send: (event) =>
      host.send(
        event.type === 'call' && names.has(event.call.name) ? { ...event, call: asOwnTool(event.call) } : event,
      ),
  };
}
