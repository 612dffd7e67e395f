import type { Role } from '../protocol/caller.ts';
import { type Method, type MethodName, methodsFor } from '../protocol/methods.ts';

export interface McpTool extends Method {
  tool: string;
  method: MethodName;
}

/** Outside a session there is no socket to call, and the client may be an agent that tori does not wrap. */
export function toolsFor(role: Role): McpTool[] {
  return methodsFor(role).flatMap(([method, entry]) =>
    entry.tool && (role !== 'person' || method === 'session.explain') ? { ...entry, tool: entry.tool, method } : [],
  );
}
