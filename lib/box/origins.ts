// Tells the programs that an agent's commands start from those of its own helpers: hooks, MCP servers, login scripts.
import type { Noted } from '../observe/exec/messages.ts';
import { isBareShell } from '../observe/hookless/command-line.ts';
import { kill } from '../processes/kill.ts';
import { processOf } from '../processes/table.ts';
import type { Family } from '../session/children.ts';
import type { Call } from '../session/events.ts';

const SWEEP_EVERY = 1024;

interface Command extends Family {
  words: string[];
}

export class Origins {
  agent: number | undefined;
  private readonly running = new Map<string, Command>();
  private latest: Command | undefined;
  /** The shells that run commands. One that reads them from its stdin has no command of its own. */
  private readonly shells = new Map<number, { born: string; command?: Command }>();
  private sweepAt = SWEEP_EVERY;

  callStarted(call: Call): void {
    if (call.command === undefined) return;
    this.latest = { calls: [call], since: Date.now(), words: wordsOf(call.command) };
    this.running.set(call.id, this.latest);
  }

  callEnded(id: string): void {
    this.running.delete(id);
  }

  /** The call that a program belongs to. Undefined for the agent and its helpers. */
  familyOf(start: Noted): Family | undefined {
    const inherited = this.inherited(start.pid);
    if (inherited || start.pid === this.agent) return inherited;
    const line = wordsOf(start.argv.join(' '));
    const command = [...this.running.values()].findLast(({ words }) => holds(line, words));
    if (command || isBareShell(start)) this.remember(start.pid, command);
    return command;
  }

  /** The same for a process, by its ancestors alone. */
  inherited(pid: number): Family | undefined {
    if (pid === this.agent || !this.latest) return undefined;
    const self = pid === process.pid ? undefined : processOf(pid);
    // One whose parent has gone was left in the background, and may be a command's.
    if (!self) return this.latest;
    const shell = this.shells.get(pid);
    return shell?.born === self.born ? (shell.command ?? this.latest) : this.inherited(self.parent);
  }

  private remember(pid: number, command: Command | undefined): void {
    if (this.shells.size >= this.sweepAt) {
      for (const old of this.shells.keys()) if (!kill(old, 0)) this.shells.delete(old);
      this.sweepAt = this.shells.size + SWEEP_EVERY;
    }
    this.shells.set(pid, { born: processOf(pid)?.born ?? '', command });
  }
}

/** An agent quotes a command and adds to it, but keeps its words in order. */
function holds(line: string[], words: string[]): boolean {
  let next = 0;
  for (const word of line) if (word === words[next]) next++;
  return next === words.length;
}

function wordsOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}
