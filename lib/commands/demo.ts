import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { runDemo } from '../demo/demo.ts';

export function define(command: Command): void {
  examples(command, 'tori demo').action(runDemo);
}
