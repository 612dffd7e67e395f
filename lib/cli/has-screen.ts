/** Whether a person is at a terminal on which a full screen can be drawn. */
export function hasScreen(): boolean {
  return process.stdout.isTTY === true && process.stdin.isTTY === true && process.env.TERM !== 'dumb';
}
