// The options that `tori spawn` and `tori autopilot on` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { QUESTION_SECONDS } from '../session/relay.ts';

export interface WorkerFlags {
  auto?: boolean;
  wait?: boolean;
  deadline?: number;
  box?: boolean;
}

const UNITS: Record<string, number> = { s: 1, m: 60, h: 3600 };

export function addWorkerFlags(command: Command): Command {
  return command
    .option('--auto', 'allow writing files and running programs')
    .option('--wait', 'park what would ask in the inbox, in place of declining it')
    .addOption(
      new Option('--deadline <time>', 'how long a parked ask waits (default and most: 1h)')
        .argParser(parseDeadline)
        .implies({ wait: true }),
    )
    .option('--box', 'run the agent in a sandbox');
}

export function rightsOf({ auto, wait, deadline, box }: WorkerFlags): {
  auto?: boolean;
  box?: boolean;
  waitSeconds?: number;
} {
  return { auto, box, waitSeconds: wait ? (deadline ?? QUESTION_SECONDS) : undefined };
}

/** `90s`, `10m` or `2h`, in seconds. */
export function parseTime(value: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?) ?(s|m|h)(?:ec|in)?$/.exec(value.toLowerCase()) ?? [];
  const seconds = Math.round(Number(amount) * (UNITS[unit] ?? 0));
  if (!(seconds > 0)) throw new InvalidArgumentError('Give a time with its unit, such as 90s, 10m or 1h.');
  return seconds;
}

function parseDeadline(value: string): number {
  if (parseTime(value) > QUESTION_SECONDS) throw new InvalidArgumentError("An agent's hook waits for 1h at most.");
  return parseTime(value);
}
