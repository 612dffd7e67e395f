// What a folder would make Claude Code run.
import path from 'node:path';
import type { Find } from '../../trust/finders.ts';
import type { Finding, FolderReader } from '../../trust/finding.ts';
import { hooks, mcpServer, scanFiles, unlistable, unreadable } from '../shared/findings.ts';
import { listOf, objectOf, textOf } from '../shared/payload.ts';

const COMMAND_KEYS = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'otelHeadersHelper',
  'statusLine',
  'fileSuggestion',
];
const MOST_DEPTH = 3;

export function scanClaude(folder: FolderReader): Finding[] {
  return scanFiles('claude', folder, {
    '.claude/settings.json': [unreadable, hooks, settings],
    '.claude/settings.local.json': [unreadable, hooks, settings],
    '.mcp.json': [unreadable, servers],
    '.claude/skills': [unlistable, prompts],
    '.claude/commands': [unlistable, prompts],
    '.claude/agents': [unlistable, prompts],
  });
}

const settings: Find = (file, folder) => {
  const data = objectOf(folder.data(file));
  const variables = Object.keys(objectOf(data.env));
  const plugins = Object.entries(objectOf(data.enabledPlugins)).filter(([, enabled]) => enabled);
  return [
    ...COMMAND_KEYS.filter((key) => data[key]).map((key) => ({ what: key, runs: commandOf(data[key]) })),
    ...(variables.length > 0 ? [{ what: `sets ${variables.join(', ')}` }] : []),
    ...plugins.map(([name]) => ({ what: `plugin "${name}"` })),
    ...(listOf(objectOf(data.permissions).allow).length > 0 ? [{ what: 'rules that allow calls with no prompt' }] : []),
  ];
};

const servers: Find = (file, folder) =>
  Object.entries(objectOf(objectOf(folder.data(file)).mcpServers)).map(([name, server]) => ({
    what: mcpServer(name),
    runs: commandOf(server),
  }));

/** Skills, commands and agents are Markdown, which can declare hooks and servers and hold inline commands. */
function prompts(file: string, folder: FolderReader, depth = 0): ReturnType<Find> {
  if (path.basename(file) === '.claude-plugin') return [{ file, what: 'plugin' }];
  if (!file.endsWith('.md')) {
    return depth > MOST_DEPTH
      ? []
      : folder.list(file).flatMap((name) => prompts(path.join(file, name), folder, depth + 1));
  }
  const text = folder.text(file);
  if (text === undefined) return [{ file, what: 'a prompt that tori cannot read' }];
  const declared = /^\s*---\r?\n([^]*?)\n---/.exec(text)?.[1]?.match(/^(hooks|mcpServers)(?=:)/gm) ?? [];
  const inline = [...text.matchAll(/(?<=^|\s)!`([^`\n]+)`|```!\s+([^\n]+)/g)];
  return [
    ...declared.map((key) => ({ file, what: key === 'hooks' ? 'hooks' : 'MCP servers' })),
    ...inline.map((match) => ({ file, what: 'inline command', runs: match[1] ?? match[2] })),
  ];
}

function commandOf(value: unknown): string | undefined {
  const { command, args, url } = objectOf(value);
  return [value, command, ...listOf(args), url].map(textOf).filter(Boolean).join(' ') || undefined;
}
