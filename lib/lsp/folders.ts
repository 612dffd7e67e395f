// Which folders an editor's messages point a server at.
import path from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { attempt } from '../errors.ts';
import { type Fields, isFields } from '../settings/parse.ts';

/** The workspace of an `initialize` request. */
export function rootsIn({ method, params }: Fields): string[] {
  if (method !== 'initialize' || !isFields(params)) return [];
  const folders = Array.isArray(params.workspaceFolders) ? params.workspaceFolders.map(uriOf) : [];
  const plain = typeof params.rootPath === 'string' && path.isAbsolute(params.rootPath) ? [params.rootPath] : [];
  return [...new Set([...[params.rootUri, ...folders].flatMap(pathOf), ...plain])];
}

/** The folders that a later message adds to the workspace. */
export function addedIn({ method, params }: Fields): string[] {
  if (method !== 'workspace/didChangeWorkspaceFolders' || !isFields(params) || !isFields(params.event)) return [];
  return Array.isArray(params.event.added) ? params.event.added.map(uriOf).flatMap(pathOf) : [];
}

/** The folder of the file that a message is about. */
export function documentIn({ params }: Fields): string[] {
  return isFields(params) ? pathOf(uriOf(params.textDocument)).map(path.dirname) : [];
}

/** The folders of the files that a server's message points to. */
export function foldersNamedBy(body: Buffer): string[] {
  if (!body.includes('"file:')) return [];
  const uris = new Set([...String(body).matchAll(/"(?:uri|targetUri)": ?"(file:[^"\\]*)"/g)].map(([, uri]) => uri));
  return [...uris].flatMap(pathOf).map(path.dirname);
}

function uriOf(value: unknown): unknown {
  return isFields(value) ? value.uri : undefined;
}

/** Lenient, as servers are: a name that they would open must not pass here as no name at all. */
function pathOf(uri: unknown): string[] {
  if (typeof uri !== 'string' || !/^(file:|\/)/i.test(uri)) return [];
  return attempt(() => [fileURLToPath(uri)]) ?? [path.resolve('/', unescape(uri.replace(/^file:(\/\/[^/]*)?/i, '')))];
}
