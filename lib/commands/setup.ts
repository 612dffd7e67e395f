import type { Command } from 'commander';
import { defineProjectCommand } from '../project/define-command.ts';

export function define(command: Command): void {
  defineProjectCommand(command, 'setup', 'tori setup', 'git worktree add ../fix && cd ../fix && tori setup');
}
