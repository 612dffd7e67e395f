// A check's own exit, where a pipe, `||`, `;` or `&` hides it from the agent.
import { constants, openSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { cFunction } from '../libc.ts';
import { packageFile } from '../package-root.ts';
import { realPath } from '../paths.ts';
import type { Step } from '../shell/facts.ts';
import { type CheckHook, checkScript, hookFor } from './check-script.ts';

export type Exits = (number | null)[];

interface Awaited {
  id: string;
  steps: Step[];
  /** By step. */
  hooks: (CheckHook | undefined)[];
  runs: { pattern: string; exit: number; cwd: string }[];
  ended: boolean;
}

/** An agent reports a background call as ended before its shell has even started. */
const LINGER_MS = 3000;
/** Hang-up, Ctrl-C, kill, a closed pipe and terminate: the check was stopped, and gave no verdict. */
const STOPPED = [129, 130, 137, 141, 143];
const TIMED_OUT = 124;

export class CheckExits {
  private readonly armed = new Set<Awaited>();
  private readonly running = new Map<string, Awaited | undefined>();
  /** For each name that a shell may report: the calls that awaited that check when the shell started, newest first. */
  private readonly names = new Map<string, { pattern: string; calls: Awaited[] }>();
  private readonly shims = new Set<string>();
  private socket: Socket | undefined;
  private closed = false;

  constructor(
    private readonly folder: string,
    private readonly onLate: (id: string, exits: Exits) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  callStarted(id: string, command: string, steps: Step[], isCheck: (step: Step) => boolean): void {
    const hooks = steps.map((step) => (isCheck(step) ? hookFor(step, steps, command) : undefined));
    // What lingers for an earlier call must not stand in for this one's programs.
    const stale = [...this.armed].filter(
      (old) => old.ended && old.hooks.some((hook) => hook && command.includes(hook.program)),
    );
    for (const old of stale) this.armed.delete(old);
    if (stale.length > 0) this.publish();
    if (!hooks.some(Boolean)) return void this.running.set(id, undefined);

    const call: Awaited = { id, steps, hooks, runs: [], ended: false };
    this.running.set(id, call);
    this.armed.add(call);
    this.publish();
  }

  async callEnded(id: string): Promise<Exits | undefined> {
    const call = this.running.get(id);
    this.running.delete(id);
    if (!call) return void this.removeShims();
    // The reports were written before the call ended, so one whole turn of the event loop has read them.
    await nextTurn();
    await nextTurn();
    call.ended = true;
    const disarm = (): void => void (this.armed.delete(call) && this.publish());
    if (call.runs.length >= call.hooks.filter(Boolean).length) disarm();
    else setTimeout(disarm, LINGER_MS).unref();
    return call.runs.length > 0 ? exitsOf(call) : undefined;
  }

  close(): void {
    this.closed = true;
    this.socket?.destroy();
  }

  private listen(): void {
    const fifo = path.join(this.folder, 'exits');
    cFunction('int mkfifo(const char *, unsigned int)')(fifo, 0o600);
    const fd = openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK);
    let rest = '';
    this.socket = new Socket({ fd, writable: false })
      .unref()
      .setEncoding('utf8')
      .on('data', (text: string) => {
        const reports = (rest + text).split('\0');
        rest = reports.pop()?.slice(-8192) ?? '';
        for (const report of reports) this.receive(report);
      });
  }

  private receive(report: string): void {
    const [, name = '', exit, cwd = ''] = /^(\d+) (\d+) (.*)$/s.exec(report) ?? [];
    const named = this.names.get(name);
    if (!named) return;
    const run = { pattern: named.pattern, exit: Number(exit), cwd: realPath(cwd) };
    const owners = named.calls.filter((call) => stepsOf(call, run).length > 0);
    const call = owners.find((each) => runsLike(each, run).length < stepsOf(each, run).length) ?? owners[0];
    call?.runs.push(run);
    if (call?.ended) this.onLate(call.id, exitsOf(call));
  }

  private publish(): void {
    try {
      if (this.closed) return;
      if (!this.socket) this.listen();
      this.writeFiles();
    } catch (error) {
      this.onError(error);
    }
  }

  /** Makes the script and the shims match what is awaited. */
  private writeFiles(): void {
    const byPattern = new Map<string, { hook: CheckHook; calls: Awaited[] }>();
    for (const call of this.armed) {
      for (const hook of call.hooks) {
        if (hook) byPattern.set(hook.pattern, { hook, calls: [call, ...(byPattern.get(hook.pattern)?.calls ?? [])] });
      }
    }
    const hooks = new Map<string, CheckHook>();
    for (const [pattern, { hook, calls }] of byPattern) {
      const name = String(this.names.size);
      this.names.set(name, { pattern, calls });
      hooks.set(name, hook);
      // git has a shim already, and two could lead to each other.
      if (/\/|^git$/.test(hook.program) || this.shims.has(hook.program)) continue;
      symlinkSync(packageFile('hooks/check-shim.sh'), path.join(this.folder, 'checks', hook.program));
      this.shims.add(hook.program);
    }
    const script = path.join(this.folder, 'checks.sh');
    writeFileSync(`${script}.new`, hooks.size > 0 ? checkScript(hooks) : '', { mode: 0o600 });
    renameSync(`${script}.new`, script);
    this.removeShims();
  }

  /** Only while nothing runs: a shell may have just found one, and be about to start it. */
  private removeShims(): void {
    for (const name of this.running.size > 0 ? [] : this.shims) {
      if ([...this.armed].some(({ hooks }) => hooks.some((hook) => hook?.program === name))) continue;
      rmSync(path.join(this.folder, 'checks', name), { force: true });
      this.shims.delete(name);
    }
  }
}

type Run = Awaited['runs'][number];

/** The indexes of the steps that this could be a run of. */
function stepsOf({ steps, hooks }: Awaited, run: Run): number[] {
  return steps.flatMap(({ cwd }, index) =>
    hooks[index]?.pattern === run.pattern && (cwd === undefined || realPath(cwd) === run.cwd) ? [index] : [],
  );
}

function runsLike(call: Awaited, run: Run): Run[] {
  const steps = String(stepsOf(call, run));
  return call.runs.filter((other) => String(stepsOf(call, other)) === steps);
}

/** A step in a loop gets its worst run. Steps that are spelled alike get their runs in order, if each ran once. */
function exitsOf(call: Awaited): Exits {
  const exits: Exits = call.steps.map(() => null);
  for (const run of call.runs) {
    const [indexes, runs] = [stepsOf(call, run), runsLike(call, run)];
    indexes.forEach((index, place) => {
      const own = indexes.length === 1 ? (runs.find(({ exit }) => exit !== 0) ?? run) : runs[place];
      if (!own || (indexes.length > 1 && indexes.length !== runs.length)) return;
      const timedOut =
        own.exit === TIMED_OUT && call.steps[index]?.wrappers.some(([name]) => name?.endsWith('timeout'));
      exits[index] = timedOut || STOPPED.includes(own.exit) ? null : own.exit;
    });
  }
  return exits;
}
