// The calls and outputs of Codex's rollouts, in each of the forms that its versions have given them.
import path from 'node:path';
import { quote } from 'shell-quote';
import { attempt } from '../../errors.ts';
import type { Call, Outcome } from '../../session/events.ts';
import { codexCall } from './tools.ts';
import { absolute, listOf, numberOf, objectOf, textOf, textsIn } from '../shared/payload.ts';
import type { Row } from '../transcript.ts';

const SHELL_TOOLS = new Set(['shell', 'container.exec', 'shell_command', 'exec_command', 'local_shell_call']);
/** Codex applies such a patch itself, and runs no shell. */
const SHELL_PATCH = /^\s*(?:cd\s+['"]?([^'"&\n]+?)['"]?\s*&&\s*)?apply_?patch\s/;
const REFUSED = /^((exec command|patch) rejected|\w+ failed: .*Rejected\(|(Command|Tool call) blocked by)/;
const STOPPED = /^(aborted|(Wall time: .*\n)aborted|.*command timed out)/;
const BROKEN = /^(apply_patch verification failed|unable to |unsupported call|failed (to|in) |\w+ failed: |error)/;

/** A call as the model asked for it. */
export function callOfRequest(id: string, item: Row, cwd: string): Call {
  if (item.type === 'web_search_call') return codexCall(id, 'web_search', item.action, cwd);
  const name = textOf(item.namespace) + textOf(item.name ?? item.type);
  const input = item.action ? objectOf(item.action) : parseFields(item.arguments);
  if (!SHELL_TOOLS.has(name))
    return codexCall(id, name, item.input ?? (name === 'apply_patch' ? input.input : input), cwd);
  const folder = absolute(textOf(input.workdir ?? input.working_directory), cwd);
  return { ...commandCall(id, input.cmd ?? input.command, folder), name };
}

/** A call as Codex reported it at its end. */
export function callOfItem(item: Row, cwd: string): Call | undefined {
  const id = textOf(item.id);
  if (item.type === 'CommandExecution') return commandCall(id, item.command, absolute(textOf(item.cwd), cwd));
  if (item.type === 'McpToolCall') return codexCall(id, `mcp__${item.server}__${item.tool}`, item.arguments, cwd);
  if (item.type !== 'FileChange') return undefined;
  const headers = Object.entries(objectOf(item.changes)).flatMap(([file, change]) => {
    const { type, move_path: to } = objectOf(change);
    const verb = type === 'add' ? 'Add' : type === 'delete' ? 'Delete' : 'Update';
    return [`*** ${verb} File: ${file}`, ...(to ? [`*** Move to: ${to}`] : [])];
  });
  return codexCall(id, 'apply_patch', headers.join('\n'), cwd);
}

/** What the model was told. `session` is the number of a command that is still running. */
export function outcomeOfOutput(raw: unknown): { outcome: Outcome; session?: string } {
  const text = Array.isArray(raw)
    ? textsIn(raw.map((block) => objectOf(block).text))
    : textOf(objectOf(raw).content ?? raw);
  const structured = parseFields(text);
  // Only the lines before the command's own output are Codex's words.
  const start = text.search(/^Output:$/m);
  const header = start < 0 ? '' : text.slice(0, start);
  const output = textOf(structured.output) || text.slice(Math.max(0, start));
  const session = /^Process running with session ID (\d+)$/m.exec(header)?.[1];
  if (session) return { outcome: { status: 'background', output }, session };
  const told = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(header)?.[1];
  const exit = told ? Number(told) : numberOf(objectOf(structured.metadata).exit_code);
  // Codex reports its own timeout as 124.
  if (exit === 124 || STOPPED.test(text)) return { outcome: { status: 'interrupted', output } };
  if (exit !== undefined) return { outcome: { status: exit === 0 ? 'ok' : 'failed', exit, output } };
  return { outcome: { status: REFUSED.test(text) ? 'rejected' : BROKEN.test(text) ? 'failed' : 'ok', output } };
}

/** The fields of a JSON object that is held in a string. */
export function parseFields(text: unknown): Row {
  return attempt(() => (textOf(text).startsWith('{') ? JSON.parse(textOf(text)) : {})) ?? {};
}

/** A command is a line, or a list of words that is most often `bash -lc <line>`. */
function commandCall(id: string, command: unknown, cwd: string): Call {
  const words = listOf(command).map(textOf);
  const [program = '', option = '', script = ''] = words;
  if (/^apply_?patch$/.test(program)) return codexCall(id, 'apply_patch', option, cwd);
  const viaShell = words.length === 3 && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(option);
  const line = viaShell ? script : words.length > 0 ? quote(words) : textOf(command);
  const patch = line.includes('*** Begin Patch') && SHELL_PATCH.exec(line);
  return patch
    ? codexCall(id, 'apply_patch', line, path.resolve(cwd, patch[1] ?? ''))
    : codexCall(id, 'Bash', line, cwd);
}
