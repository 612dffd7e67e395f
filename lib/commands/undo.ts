import { Option, type Command } from 'commander';
import { confirm } from '../cli/confirm.ts';
import { examples } from '../cli/examples.ts';
import { print, warn } from '../cli/output.ts';
import { parseCount } from '../cli/parse-count.ts';
import { ToriError } from '../errors.ts';
import { carryOutUndo } from '../snapshots/undo-outcome.ts';
import { describePlan } from '../snapshots/undo-text.ts';
import { planUndo, requireUndoer } from '../snapshots/undo.ts';
import { painter } from '../terminal/colour.ts';

interface Options {
  turn?: number;
  yes?: boolean;
  dryRun?: boolean;
  force?: boolean;
}

export function define(command: Command): void {
  examples(
    command,
    'tori undo                  take back the latest turn that changed anything',
    'tori undo --turn 2         go back to the start of turn 2',
    'tori undo 3fa85f64-7       go back to a snapshot that `tori snapshots` lists',
    'tori undo -- src/app.ts    restore one path',
  )
    .usage('[options] [snapshot] [-- path...]')
    .argument('[snapshot]', 'where to go back to (default: the start of the latest turn that changed anything)')
    .argument('[path...]', 'after `--`: restore only these')
    .option('--turn <number>', "go back to the start of this turn of the project's latest session", parseCount)
    .option('-y, --yes', 'do not ask')
    .addOption(new Option('-n, --dry-run', 'only show what would change').conflicts('yes'))
    .option('--force', 'restore the named paths whoever changed them')
    .action((_snapshot, _paths, options: Options) => undo(command.args, options));
}

async function undo(args: string[], { turn, yes, dryRun, force }: Options): Promise<void> {
  // The parser drops the `--`, which is all that tells a path from a snapshot.
  const paths = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
  const [snapshot, extra] = args.slice(0, args.length - paths.length);
  if (extra !== undefined) throw new ToriError(`Paths go after \`--\`, as in: tori undo -- ${extra}`, 2);
  if (snapshot !== undefined && turn !== undefined) throw new ToriError('Name a snapshot or a turn, not both.', 2);
  if (force && paths.length === 0)
    throw new ToriError('--force needs the paths to restore, as in: tori undo --force -- src', 2);

  const cwd = process.cwd();
  const plan = planUndo({ cwd, snapshot, turn, paths, force });
  requireUndoer(plan);
  print(describePlan(plan, painter(process.stdout), dryRun).join('\n'));
  if (dryRun) return;
  if (plan.actions.length > 0 && !yes && !(await confirm('Undo these changes?')))
    throw new ToriError('Nothing was changed.');

  const { said, problems } = await carryOutUndo(plan);
  for (const problem of problems) warn(`Could not restore ${problem}`);
  for (const line of said) print(line);
  if (problems.length > 0) process.exitCode = 1;
}
