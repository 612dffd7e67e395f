import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { pluginRelay } from '../../../lib/agents/shared/plugin-relay.ts';
import { serveRelay } from '../../../lib/session/relay.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a call does not overtake a report that nobody waits for, and only a call fails with tori', async () => {
  const file = path.join(sandbox({ git: false }).temp, 'relay');
  const taken = [];
  const close = await serveRelay(file, async (hook) => {
    await setImmediate();
    taken.push(hook);
    return hook;
  });
  onTestFinished(close);
  const { report, gate } = pluginRelay(file);
  void report('result', 'x'.repeat(4_000_000));
  expect(await gate('call', {})).toBe('call');
  expect(taken).toEqual(['result', 'call']);

  close();
  expect(await report('result', {})).toBe('');
  await expect(gate('call', {})).rejects.toThrow('tori is not answering');
});
