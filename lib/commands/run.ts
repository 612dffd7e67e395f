import type { Command } from 'commander';
import { defineProjectCommand } from '../project/define-command.ts';

export function define(command: Command): void {
  defineProjectCommand(command, 'run', 'tori run', 'tori run -- --port 4000');
}
