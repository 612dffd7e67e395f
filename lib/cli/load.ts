import type { CommandModule } from './commands.ts';

export function loadCommand(name: string): Promise<CommandModule> {
  return import(`../commands/${name}.ts`);
}
