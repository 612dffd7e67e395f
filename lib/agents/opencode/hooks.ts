// What the plugin inside opencode relays becomes events.
import path from 'node:path';
import type { Call, FileUse, Outcome } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Host, Launch } from '../adapter.ts';
import { patchCall } from '../shared/patch.ts';
import { absolute, listOf, numberOf, objectOf, required, textOf, textsIn } from '../shared/payload.ts';
import { Turns } from '../shared/turns.ts';

/** An answer is why a call is blocked, a note for the model with a prompt, or a turn's badges. */
export function opencodeHooks(host: Host, run: { auto: boolean; forkOf?: string }): Pick<Launch, 'onHook' | 'close'> {
  const turns = new Turns(host);
  const created = new Set<string>();
  const subagents = new Set<string>();
  let permission: Fields = {};
  let conversation: string | undefined;
  let aborted = false;

  const prompt = async (session: string, parts: Fields[]): Promise<string | undefined> => {
    // A task may go on with a subagent of an earlier run.
    const isDelegated =
      session !== conversation &&
      !created.has(session) &&
      [...turns.open.values()].some(({ tool }) => tool === 'subagent');
    if (isDelegated) subagents.add(session);
    if (subagents.has(session)) return undefined;
    if (session !== conversation) {
      const forkOf = conversation ? undefined : run.forkOf;
      const start = forkOf || !created.has(session) ? 'resumed' : conversation ? 'cleared' : 'new';
      conversation = session;
      await host.send({ type: 'hello', conversation, start, forkOf });
    }
    aborted = false;
    const typed = parts.filter((part) => part.type === 'text' && !part.synthetic).map((part) => textOf(part.text));
    return turns.start(typed.join('\n'), [...new Set(parts.flatMap((part) => attachedFile(part, host.cwd)))]);
  };

  const onEvent = async (type: unknown, { sessionID, info, part, error }: Fields): Promise<string | undefined> => {
    if (type === 'session.created') (objectOf(info).parentID ? subagents : created).add(textOf(objectOf(info).id));
    if (type === 'message.part.updated')
      await turns.finish(idOf(objectOf(part)), failureOf(objectOf(objectOf(part).state)));
    if (sessionID !== conversation) return undefined;
    if (type === 'session.error') aborted ||= objectOf(error).name === 'MessageAbortedError';
    return type === 'session.idle' ? turns.end(aborted ? 'interrupted' : 'done') : undefined;
  };

  const onHook = async (hook: string, payload: Fields): Promise<string | undefined> => {
    const [input, output] = [objectOf(payload.input), objectOf(payload.output)];
    const session = textOf(input.sessionID);
    switch (hook) {
      case 'tool.execute.before': {
        const call = callOf(input, objectOf(output.args), textOf(payload.directory) || host.cwd);
        const mode = { agentChecks: !run.auto && asksAbout(call, permission), agentAsks: false };
        const { decision, message } = await turns.gate(
          { ...call, subagent: subagents.has(session) ? session : undefined },
          mode,
        );
        return decision === 'allow' ? undefined : message || 'tori denied this call.';
      }
      case 'tool.execute.after':
        await turns.finish(idOf(input), outcomeOf(input.tool, output));
        return undefined;
      case 'chat.message':
        return prompt(session, listOf(output.parts).map(objectOf));
      case 'config':
        permission = objectOf(payload.permission);
        await host.send({ type: 'hello', start: 'new' });
        return undefined;
      default:
        return onEvent(payload.type, objectOf(payload.properties));
    }
  };
  return { onHook: async (hook, payload) => (await onHook(hook, objectOf(payload))) ?? '', close: turns.close };
}

/** Some providers number each conversation's calls from 0. */
function idOf({ sessionID, callID }: Fields): string {
  return `${textOf(sessionID).slice(-6)}:${textOf(callID)}`;
}

function callOf(input: Fields, args: Fields, cwd: string): Call {
  const call = { id: idOf(input), name: required(input, 'tool'), cwd };
  const files = (action: FileUse['action'], file: string): FileUse[] => [{ action, path: path.resolve(cwd, file) }];
  switch (call.name) {
    case 'bash':
      return {
        ...call,
        tool: 'shell',
        command: required(args, 'command'),
        cwd: path.resolve(cwd, textOf(args.workdir)),
      };
    case 'read':
      return { ...call, tool: 'read_file', files: files('read', required(args, 'filePath')) };
    case 'write':
      return { ...call, tool: 'write_file', files: files('write', required(args, 'filePath')) };
    case 'edit':
    case 'multiedit':
      return { ...call, tool: 'edit_file', files: files('edit', required(args, 'filePath')) };
    case 'apply_patch':
      return { ...call, ...patchCall(required(args, 'patchText'), cwd) };
    case 'grep':
    case 'glob':
    case 'list':
      return {
        ...call,
        tool: 'search',
        files: files(call.name === 'grep' ? 'read' : 'list', textOf(args.path)),
        input: textOf(args.pattern),
      };
    case 'webfetch':
      return { ...call, tool: 'fetch', urls: [required(args, 'url')] };
    case 'websearch':
    case 'codesearch':
      return { ...call, tool: 'web_search', input: textOf(args.query) };
    case 'task':
      return { ...call, tool: 'subagent', input: textOf(args.description) };
  }
  if (/^(todo(read|write)|skill|question|plan_(enter|exit)|lsp|invalid)$/.test(call.name))
    return { ...call, tool: 'bookkeeping' };
  return { ...call, tool: 'external', input: JSON.stringify(args) };
}

/** The name under which opencode's `permission` setting knows a call. */
export function permissionName({ tool, name }: Call): string {
  return tool === 'write_file' || tool === 'edit_file' ? 'edit' : name;
}

/** By default opencode asks about nothing, so an ask is left to it only where the person has set it to ask. */
function asksAbout(call: Call, permission: Fields): boolean {
  const rule = permission[permissionName(call)] ?? permission['*'];
  return rule === 'ask' || objectOf(rule)['*'] === 'ask';
}

function outcomeOf(tool: unknown, result: Fields): Outcome {
  const output = textsIn(result.output ?? result.content);
  if (tool !== 'bash') return { status: result.isError ? 'failed' : 'ok', output };
  const exit = numberOf(objectOf(result.metadata).exit);
  return { status: exit === undefined ? 'interrupted' : exit ? 'failed' : 'ok', exit, output };
}

function failureOf({ error, metadata }: Fields): Outcome {
  const output = textOf(error);
  if (/^The user (rejected permission|has specified a rule)/.test(output)) return { status: 'rejected' };
  return {
    status: objectOf(metadata).interrupted || output === 'Tool execution aborted' ? 'interrupted' : 'failed',
    output,
  };
}

/** opencode reads an attached file with no tool hook, and says so in a part of its own. */
function attachedFile({ type, url, text, synthetic }: Fields, cwd: string): string[] {
  if (type === 'file' && textOf(url).startsWith('file://')) return [absolute(textOf(url), cwd)];
  const read =
    synthetic &&
    /^Called the Read tool with the following input: \{"filePath":("(?:[^"\\]|\\.)*")/.exec(textOf(text))?.[1];
  return typeof read === 'string' ? [path.resolve(cwd, JSON.parse(read))] : [];
}
