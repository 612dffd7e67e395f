// A real agent whose scripted model holds each reply until the benchmark gives it a step.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSandbox } from '../test/support/sandbox.ts';

export interface Guard {
  /** What comes before the agent's command line. */
  prefix?: string[];
  /** A command hook of the person's own. */
  hook?: string;
  homeFiles?: Record<string, string>;
}

export async function startAgent(agent, { prefix = [], hook, homeFiles }: Guard, files: object, steps: number) {
  const box = createSandbox({ files, homeFiles });
  const turns = new EventEmitter();
  const held = async () => {
    const given = once(turns, 'step');
    turns.emit('request');
    return (await given)[0];
  };
  const model = await agent.setUp(box, { bench: Array(steps + 1).fill(held) }, hook);
  await box.tori(['trust', '--yes'], { reject: true });
  const [file, ...args] = [...prefix, agent.bin, ...agent.headless('[script:bench]')];
  const running = box.run(file, args);
  const nextRequest = () => once(turns, 'request', { signal: AbortSignal.timeout(60_000) });
  await nextRequest();
  return {
    box,
    /** The time from the model's reply to the request that carries the call's result. */
    async call(step: object, settleMs: number = 25): Promise<number> {
      // A real model takes seconds to reply. This pause keeps one contender's leftover work out of the next one's time.
      await sleep(settleMs);
      const started = performance.now();
      turns.emit('step', step);
      await nextRequest();
      return performance.now() - started;
    },
    lastTold: (): string => model.told().split('\n').at(-1).replaceAll(box.root, ''),
    async end(): Promise<void> {
      turns.emit('step');
      await running;
      model.close();
      box.remove();
    },
  };
}
