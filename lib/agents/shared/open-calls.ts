/** Far longer than a hook that has been started takes to arrive. It is waited out only after a call that was refused. */
const LATE_MS = 1000;

interface Open {
  subagent: string | undefined;
  /** Settles with the result. It is dropped once it has been waited for. */
  ended?: Promise<void>;
  end(): void;
}

/** The calls that have no result yet, for an agent that reports results without waiting for them to be taken. */
export class OpenCalls {
  private readonly calls = new Map<string, Open>();

  add(id: string, subagent: string | undefined): void {
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.calls.set(id, { subagent, ended, end });
  }

  end(id: string): void {
    this.calls.get(id)?.end();
    this.calls.delete(id);
  }

  /** Those of one subagent, or of the main conversation. */
  of(subagent: string | undefined): string[] {
    return [...this.calls].filter(([, call]) => call.subagent === subagent).map(([id]) => id);
  }

  /** For a moment at which these calls must all be over: waits for the results that are still on their way. */
  async catchUp(subagent: string | undefined): Promise<void> {
    const calls = this.of(subagent).flatMap((id) => this.calls.get(id) ?? []);
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      Promise.all(calls.map(({ ended }) => ended)),
      new Promise((resolve) => (timer = setTimeout(resolve, LATE_MS))),
    ]);
    clearTimeout(timer);
    for (const call of calls) call.ended = undefined;
  }
}
