import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

// Without hooks the start is a call, which the gate refuses. An agent with hooks starts it unseen, and meets the shim.
test.each([
  ['agent', 'Runs code from a folder that is not trusted'],
  ['claude', 'gopls waits for trust'],
])('a server that %s starts by itself waits for trust', async (agent, refusal) => {
  const box = sandbox({
    homeFiles: { 'bin/gopls': '#!/bin/sh\ntouch ~/ran\n', [`bin/${agent}`]: '#!/bin/sh\ngopls serve\n' },
  });
  const wrap = () => box.tori(['wrap', '--auto', agent], { env: { PATH: `${box.home}/bin:${box.env.PATH}` } });
  expect((await wrap()).stderr).toContain(refusal);
  expect(box.exists(`${box.home}/ran`)).toBe(false);
  await box.tori(['trust', '--yes']);
  await wrap();
  expect(box.exists(`${box.home}/ran`)).toBe(true);
});
