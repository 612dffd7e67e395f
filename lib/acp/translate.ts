// ACP's tool calls, requests and prompts, in tori's words.
import { quote } from 'shell-quote';
import { absolute, listOf, numberOf, objectOf, required, textOf, textsIn } from '../agents/shared/payload.ts';
import type { Call, EventOf, FileUse, Outcome } from '../session/events.ts';
import type { Fields } from '../settings/parse.ts';
import { randomToken } from '../token.ts';

const SHELL = /(^|\/)(ba|z|da)?sh$/;
const PATH_KEYS = ['file_path', 'filePath', 'absolute_path', 'path', 'fileName'];

/** What a tool call does, as far as the agent has said. One that does not say enough is an external tool. */
export function callOf(toolCall: Fields, cwd: string): Call {
  const [kind, title, input] = [textOf(toolCall.kind), textOf(toolCall.title), objectOf(toolCall.rawInput)];
  const call = { id: randomToken(), name: textOf(toolCall.name) || kind || 'other', cwd };
  const diffs = listOf(toolCall.content)
    .map(objectOf)
    .filter(({ type }) => type === 'diff');
  const named = [...listOf(toolCall.locations), ...diffs].map((each) => objectOf(each).path);
  const texts = [...named, ...PATH_KEYS.map((key) => input[key])].map(textOf).filter(Boolean);
  const paths = [...new Set(texts.map((file) => absolute(file, cwd)))];
  const files = (action: FileUse['action']): FileUse[] => paths.map((path) => ({ action, path }));

  if (kind === 'execute') {
    const given = input.command ?? input.cmd;
    const command = Array.isArray(given)
      ? lineOf(given.map(textOf))
      : textOf(given) || title.replace(/^`(.*)`$/s, '$1');
    const folder = textOf(input.cwd ?? input.workdir ?? input.dir_path);
    if (command) return { ...call, tool: 'shell', command, cwd: absolute(folder, cwd) };
  }
  if (kind === 'read') return { ...call, tool: 'read_file', files: files('read') };
  if (kind === 'search')
    return { ...call, tool: 'search', files: files('list'), input: textOf(input.pattern) || title };
  if (kind === 'think' || kind === 'switch_mode') return { ...call, tool: 'bookkeeping' };
  if (kind === 'fetch') {
    const urls = [...new Set(`${textsIn(input)} ${title}`.match(/https?:\/\/[^\s"'`]+/g))];
    return urls.length > 0
      ? { ...call, tool: 'fetch', urls }
      : { ...call, tool: 'web_search', input: textOf(input.query) || title };
  }
  const [from, to] = paths;
  if (kind === 'move' && to && paths.length === 2)
    return { ...call, tool: 'edit_file', files: [{ action: 'move', from, path: to }] };
  if (kind === 'delete' && from) return { ...call, tool: 'edit_file', files: files('delete') };
  if (kind === 'edit' && from) {
    const isWhole = diffs.length > 0 ? diffs.every(({ oldText }) => oldText == null) : 'content' in input;
    return { ...call, tool: isWhole ? 'write_file' : 'edit_file', files: files(isWhole ? 'write' : 'edit') };
  }
  return { ...call, tool: 'external', input: JSON.stringify(toolCall.rawInput ?? title) };
}

/** How a finished tool call ended. ACP has no field for an exit code, so agents put it in several places. */
export function outcomeOf({ kind, status, rawOutput, content, _meta }: Fields): Outcome {
  const raw = objectOf(rawOutput);
  const places = [objectOf(_meta).terminal_exit, raw, raw.metadata, ...listOf(raw.contents)].map(objectOf);
  const exits = kind === 'execute' ? places.map((each) => numberOf(each.exit_code ?? each.exitCode ?? each.exit)) : [];
  const exit = exits.find((code) => code !== undefined);
  const shown = listOf(content).filter((each) => objectOf(each).type === 'content');
  // An edit's report holds the file's old text, which the model is not shown.
  const output = kind === 'edit' ? undefined : textsIn([rawOutput, shown]);
  return { status: status === 'failed' || exit ? 'failed' : 'ok', exit, output };
}

export function fileCall(method: string, params: Fields, cwd: string): Call {
  const action = method === 'fs/read_text_file' ? 'read' : 'write';
  const files: FileUse[] = [{ action, path: absolute(required(params, 'path'), cwd) }];
  return { id: randomToken(), name: method, cwd, tool: `${action}_file`, files };
}

/** Editors hand `command` to a shell, so it is read as a line. `bare` is the call without the variables that it sets. */
export function terminalCall(params: Fields, cwd: string): { call: Call; bare: Call; variables: string[] } {
  const [program, args] = [required(params, 'command'), listOf(params.args).map(String)];
  const command = /\s/.test(program) ? `${program} ${quote(args)}`.trim() : lineOf([program, ...args]);
  const folder = absolute(textOf(params.cwd), cwd);
  const bare: Call = { id: randomToken(), name: 'terminal/create', tool: 'shell', cwd: folder, command };
  const env = listOf(params.env).map(objectOf);
  const variables = env.map((each) => required(each, 'name'));
  const exports = env.map(({ name, value }) => `export ${quote([textOf(name)])}=${quote([textOf(value)])}; `);
  return { call: { ...bare, command: exports.join('') + command }, bare, variables };
}

/** What the person typed, and the files that the editor attached. Their contents are left out. */
export function promptOf({ prompt }: Fields, cwd: string): EventOf<'prompt'> {
  const blocks = listOf(prompt).map(objectOf);
  const uris = blocks.map(({ uri, resource }) => textOf(uri ?? objectOf(resource).uri));
  const text = blocks.map((block) => textOf(block.text)).filter(Boolean);
  const mentions = uris.filter((uri) => uri.startsWith('file:///')).map((uri) => absolute(uri, cwd));
  return { type: 'prompt', text: text.join(' '), mentions };
}

/** `bash -lc LINE` is LINE, which is how a tool call usually names it. */
function lineOf(words: string[]): string {
  const [program = '', flag = '', line = ''] = words;
  if (words.length === 1) return program;
  return words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag) ? line : quote(words);
}
