import { recognise } from '../agents/index.ts';

/** The command line that runs an agent on one prompt. A program without an adapter gets it as its last argument. */
export function promptCommand(command: string[], prompt: string): string[] {
  const known = recognise(command);
  // Behind a space, it cannot be taken for an option, a file to attach or a subcommand.
  if (!known?.adapter.onePrompt) return [...command, prompt.replace(/^-/, ' -')];
  return [...known.program, ...known.adapter.onePrompt(known.args, prompt.replace(/^(?=[-@]|[a-z-]+$)/, ' '))];
}
