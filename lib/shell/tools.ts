// The tools that are not a shell. Their files and addresses are judged as a command's are.
import { projectRelative } from '../paths.ts';
import type { Call, FileUse } from '../session/events.ts';
import { shorten } from '../text.ts';
import { judgeFetch } from './effects/network.ts';
import { judgePrivateTree } from './effects/private.ts';
import type { Surroundings } from './facts.ts';
import type { Invocation } from './invocation.ts';
import { literal } from './value.ts';

const LONGEST_SUMMARY = 200;

export function judgeTool(run: Invocation, call: Call): void {
  for (const file of call.files ?? []) judgeFile(run, file, call);
  for (const url of call.urls ?? []) judgeFetch(run, literal(url));
  switch (call.tool) {
    case 'shell':
      return run.flag('unknown-code');
    case 'write_file':
    case 'edit_file':
      if (!call.files?.length) run.flag('unresolved-target', 'no path given');
      return run.atLeast('write');
    case 'fetch':
    case 'web_search':
      if (!call.urls?.length) run.step.sources.push(call.tool === 'fetch' ? 'a fetched page' : 'a web search');
      return run.atLeast('net');
    case 'external':
      run.step.sources.push(call.name);
      return run.atLeast('exec');
  }
}

/** Its paths, its addresses or its query. Another tool's input may hold a file's contents, so it is left out. */
export function summariseTool(call: Call, { project }: Surroundings): string {
  const paths = (call.files ?? []).map(({ from, path }) =>
    [...(from ? [from] : []), path].map((file) => projectRelative(file, project)).join(' → '),
  );
  const places = [...paths, ...(call.urls ?? [])].join(', ');
  const query = ['search', 'web_search', 'subagent'].includes(call.tool) ? call.input?.split('\n', 1)[0] : undefined;
  return shorten([query, places].filter(Boolean).join(' in ') || call.name, LONGEST_SUMMARY);
}

function judgeFile(run: Invocation, { action, path, from }: FileUse, call: Call): void {
  const file = literal(path);
  run.mention(file);
  if (action === 'read' && call.tool === 'search') judgePrivateTree(run, file);
  if (action === 'write' || action === 'move') run.change(file, 'overwrite');
  if (action === 'edit') run.change(file, 'edit');
  if (action === 'delete') run.change(file, 'remove-tree');
  if (from) {
    run.change(literal(from), 'move');
    (run.step.moves ??= []).push({ from, to: path });
  }
}
