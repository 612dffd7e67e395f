// What a command is told when it need not run after all.
export const DONE =
  'Done. It was approved, so tori carried it out itself in place of the command. Do not run it again.';
export const NOTHING_TO_PUSH = 'There is nothing to push: the remote has it all.';

export function saysDone(message: string): boolean {
  return [DONE, NOTHING_TO_PUSH].some((words) => message.startsWith(`tori: ${words}`));
}
