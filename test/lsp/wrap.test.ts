import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('a wrapped program that starts a server by itself meets the trust gate', async () => {
  const box = sandbox({
    homeFiles: { 'bin/gopls': '#!/bin/sh\ntouch ~/ran\n', 'bin/agent': '#!/bin/sh\ngopls serve\n' },
  });
  const wrap = () => box.tori(['wrap', 'agent'], { env: { PATH: `${box.home}/bin:${box.env.PATH}` } });
  expect((await wrap()).stderr).toContain('gopls waits for trust');
  expect(box.exists(`${box.home}/ran`)).toBe(false);
  await box.tori(['trust', '--yes']);
  expect((await wrap()).exitCode).toBe(0);
  expect(box.exists(`${box.home}/ran`)).toBe(true);
});
