import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print } from '../cli/output.ts';
import { findSession } from '../journal/list.ts';
import { nameOf } from '../protocol/caller.ts';
import { requireRight } from '../protocol/local.ts';
import { untaint } from '../session/untaint.ts';
import { visible } from '../terminal/sanitise.ts';
import { findProject } from '../trust/project.ts';

export function define(command: Command): void {
  examples(command, 'tori untaint', 'tori untaint 3f9c')
    .argument('[session]', "a session's id, or its start (default: this project's latest)")
    .action(async (id: string | undefined) => {
      const caller = requireRight('session.untaint');
      const session = findSession(id, findProject(process.cwd()));
      const source = await untaint(session, nameOf(caller));
      print(
        source
          ? `Session ${session.id} is no longer tainted by ${visible(source)}.`
          : `Session ${session.id} is not tainted.`,
      );
    });
}
