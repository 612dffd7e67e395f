import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { ToriError } from '../errors.ts';
import { findSession } from '../journal/list.ts';
import { insertText } from '../session/insert.ts';
import { requireRight } from '../protocol/local.ts';
import { findProject } from '../trust/project.ts';

export function define(command: Command): void {
  examples(command, "tori insert 'look at src/cart.js:40'", 'git diff | tori insert')
    .option('-s, --session <id>', 'which session, when several are running')
    .argument('[text...]', 'the text (default, or -: stdin)')
    .action(async (words: string[], { session }: { session?: string }) => {
      requireRight('session.insert');
      if (words.length === 0 && process.stdin.isTTY)
        throw new ToriError('Give the text as an argument, or pipe it in.', 2);
      const text = words.length === 0 || words.join() === '-' ? await readAll(process.stdin) : words.join(' ');
      const project = findProject(process.cwd());
      await insertText(text, session ? { session: findSession(session, project).id } : { project: project.root });
    });
}
