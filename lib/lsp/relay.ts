import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { Child } from '../project/child.ts';
import { trustAdvice } from '../project/offers.ts';
import { tildify } from '../paths.ts';
import { findProject, type Project } from '../trust/project.ts';
import type { Editor, Incoming } from './editor.ts';
import { addedIn, documentIn, foldersNamedBy, rootsIn } from './folders.ts';
import { readFrames } from './frames.ts';
import type { Server } from './servers.ts';
import { isTrustedNow, supervise } from './supervise.ts';

export interface Connection {
  server: Server;
  child: Child;
  editor: Editor;
  /** The projects whose trust the server runs on. It grows with the workspace. */
  needs: Project[];
}

/**
 * Passes messages both ways, unchanged, until the server ends, and gives its exit code.
 * Gives `again`, with the server stopped, when the editor turns out to want it for an untrusted project.
 */
export async function relay({ server, child, editor, needs }: Connection): Promise<number | 'again'> {
  const [input, output] = [child.process.stdin as Writable, child.process.stdout as Readable];
  /** Folders that the server itself has pointed to, such as a library's source: it has already been there. */
  const named = new Set<string>();
  let withheld: { projects: Project[]; bytes: Buffer }[] = [];
  input.on('error', () => undefined);

  const exited = supervise(child, needs, server, (text) => editor.tell(text));
  const [toServer, toEditor] = [forward(), backward()];
  try {
    const again = await Promise.race([toServer, toEditor.then(() => exited), exited]);
    if (again === 'again') return again;
    await exited;
    await child.stop();
    await toEditor;
    return await exited;
  } finally {
    await child.stop();
    output.destroy();
  }

  async function forward(): Promise<'again' | undefined> {
    while (child.process.exitCode === null && child.process.signalCode === null) {
      const incoming = await editor.next();
      release();
      if (incoming === undefined) break;
      if (incoming === 'idle') continue;
      if (server.loads && !rootsIn(incoming.message).map(findProject).every(isTrustedNow)) {
        editor.putBack([incoming]);
        return 'again';
      }
      if (!(server.loads && withhold(incoming))) await send(input, incoming.bytes);
    }
    input.end();
    return undefined;
  }

  async function backward(): Promise<void> {
    for await (const { bytes, body } of readFrames(output)) {
      if (body && server.loads) for (const folder of foldersNamedBy(body)) named.add(folder);
      await send(process.stdout, bytes);
    }
  }

  /** A running server is not told of a file or folder in an untrusted project, until that is trusted. */
  function withhold({ message, bytes }: Incoming): boolean {
    const documents = documentIn(message).filter((folder) => !named.has(folder));
    const projects = [...rootsIn(message), ...addedIn(message), ...documents].map(findProject);
    const untrusted = projects.find((project) => !isTrustedNow(project));
    if (!untrusted) {
      need(projects);
      return false;
    }
    editor.tell(
      `${server.program} is kept out of ${tildify(untrusted.main)}, which is not trusted. ${trustAdvice(untrusted)}`,
    );
    if (message.id === undefined) withheld.push({ projects, bytes });
    else editor.answer(message);
    return true;
  }

  function release(): void {
    const projects = new Map(withheld.flatMap((each) => each.projects).map((project) => [project.root, project]));
    const trusted = new Set([...projects.values()].filter(isTrustedNow).map(({ root }) => root));
    if (trusted.size === 0) return;
    withheld = withheld.filter((each) => {
      if (!each.projects.every(({ root }) => trusted.has(root))) return true;
      need(each.projects);
      input.write(each.bytes);
      return false;
    });
  }

  function need(projects: Project[]): void {
    for (const project of projects) if (!needs.some(({ id }) => id === project.id)) needs.push(project);
  }
}

async function send(stream: Writable, bytes: Buffer): Promise<void> {
  if (!stream.write(bytes) && !stream.destroyed) await once(stream, 'drain').catch(() => undefined);
}
