// Decides what each program that starts is: the agent on its way up, one of its calls, or a child of a call.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isBareShell, shellLine } from './command-line.ts';
import { identityOf, type Part, partOf } from './launch-chain.ts';
import { kill } from '../../processes/kill.ts';
import { processOf } from '../../processes/table.ts';
import type { Repeats, Start, Verdict } from './start.ts';

export type Role =
  { part: Part; identity?: string; line?: string; call?: undefined } | { part: 'child'; call?: string };

/** What a process has been found to be, once its verdict is in. One that is itself a call has that call's number as its tag. */
export interface Placed extends Verdict {
  role: Role;
}

interface Known {
  born: string;
  /** For the launch chain, what it last started as. */
  argv?: string[];
  placed: Promise<Placed>;
}

export interface Gate {
  call(id: string, start: Start, parent?: string): Promise<Verdict>;
  /** Undefined when a child of the call `parent`, or of the launch chain, must be a call of its own. */
  clears(start: Start, parent: string | undefined): Repeats | undefined | Promise<Repeats | undefined>;
  /** Whether it is one of tori's own relays, which a shim in the launch chain starts. */
  isRelay(start: Start): boolean;
}

const SWEEP_EVERY = 4096;

export class Lineage {
  private readonly known = new Map<number, Known>();
  private calls = 0;
  private sweepAt = SWEEP_EVERY;

  constructor(
    private readonly gate: Gate,
    /** Makes ids differ from those of an earlier run of the same session. */
    private readonly idPrefix: string,
  ) {}

  /** The program that the person typed. */
  begin(start: Start): void {
    void this.remember(start, processOf(start.pid)?.born, Promise.resolve({ role: chainRole(start) }));
  }

  judge(start: Start): Promise<Placed> {
    if (start.tag) return this.judgeChild(start, this.idOf(start.tag));
    const self = processOf(start.pid);
    const own = this.find(start.pid, self?.born);
    // The shell watch hears of a link of the chain more than once: from its shim, and from what it starts.
    if (own?.argv && isSameStart(start, own.argv)) return own.placed;
    const above = own ?? this.nearest(self?.parent ?? 0);
    // What a call leaves in the background carries its tag. So one whose parent has gone was left by the agent.
    const orphan: Placed = { role: { part: 'agent' } };
    const placed = Promise.resolve(above?.placed ?? orphan).then((under) =>
      under.refusal === undefined ? this.place(start, under.role, own !== undefined) : under,
    );
    return this.remember(start, self?.born, placed);
  }

  /** A child is asked about only where the gate objects, and is then a call like any other. */
  async judgeChild(start: Start, call: string | undefined, role: Role = { part: 'child', call }): Promise<Placed> {
    const repeats = await this.gate.clears(start, call);
    // Without a tag, its repeat could be a call of the agent's.
    return repeats ? { role, repeats: start.tag ? repeats : undefined } : this.asCall(start, call);
  }

  find(pid: number, born: string | undefined): Known | undefined {
    const known = this.known.get(pid);
    return known?.born === born ? known : undefined;
  }

  private nearest(pid: number): Known | undefined {
    const found = pid > 1 && pid !== process.pid ? processOf(pid) : undefined;
    return found && (this.find(pid, found.born) ?? this.nearest(found.parent));
  }

  /** `same`: the process that has the role is itself turning into the program. */
  private place(start: Start, role: Role, same: boolean): Placed | Promise<Placed> {
    if (role.part === 'child') return this.judgeChild(start, role.call);
    if (role.part === 'launcher' && !same) return this.judgeChild(start, undefined);
    // A shell that is already known announces itself from its start-up file.
    if (same && role.line !== undefined && role.line === shellLine(start)) return { role };
    // The agent's own shell is opaque as a call, but each command typed into it can be one.
    if (isBareShell(start)) return { role: { part: 'agent' } };
    if (!same && this.gate.isRelay(start)) return { role: { part: 'child' } };
    const restarts = role.identity !== undefined && role.identity === identityOf(start);
    const continues = role.part === 'runner' || (same && role.part !== 'script') || restarts;
    return continues ? this.judgeChild(start, undefined, chainRole(start)) : this.asCall(start);
  }

  private async asCall(start: Start, parent?: string): Promise<Placed> {
    const tag = ++this.calls;
    const call = this.idOf(tag);
    return { ...(await this.gate.call(call, start, parent)), role: { part: 'child', call }, tag };
  }

  private remember({ pid, argv }: Start, born = '', placed: Promise<Placed>): Promise<Placed> {
    if (this.known.size >= this.sweepAt) {
      for (const old of this.known.keys()) if (!kill(old, 0)) this.known.delete(old);
      this.sweepAt = this.known.size + SWEEP_EVERY;
    }
    const known: Known = { born, argv, placed };
    this.known.set(pid, known);
    return placed.then((found) => {
      if (found.role.part === 'child') known.argv = undefined;
      return found;
    });
  }

  private idOf(count: number): string {
    return `${this.idPrefix}-${count}`;
  }
}

function isSameStart({ file, argv }: Start, [program = '', ...args]: string[]): boolean {
  return path.basename(file) === path.basename(program) && isDeepStrictEqual(argv.slice(1), args);
}

function chainRole(start: Start): Role {
  return { part: partOf(start), identity: identityOf(start), line: shellLine(start) };
}
