import type { Command } from 'commander';
import { defineProjectCommand } from '../project/define-command.ts';

export function define(command: Command): void {
  defineProjectCommand(command, 'teardown', 'tori teardown');
}
