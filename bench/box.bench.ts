// What a box adds to a start, beside @anthropic-ai/sandbox-runtime, and what the exec watch adds under a real agent.
// Run: scripts/isolate.sh npx tsx bench/box.bench.ts
import path from 'node:path';
import { AGENTS_BIN } from '../test/real/support/claude.ts';
import { DRIVERS } from '../test/real/support/drivers.ts';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const ROUNDS = 15;
const SRT = process.env.SRT ?? path.join(AGENTS_BIN, 'srt');

const box = createSandbox({ files: { 'a.txt': 'a\n' }, homeFiles: { '.ssh/id_ed25519': 'key', '.netrc': 'key' } });
box.writeHome({
  '.srt-settings.json': {
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: ['~/.ssh', '~/.netrc'], allowWrite: ['.', '/tmp'], denyWrite: [] },
  },
});
const { claude } = DRIVERS;
const model = await claude.setUp(box, {});
const run =
  (file, ...args) =>
  async () =>
    void (await box.run(file, args, { reject: true }));
/** The time to the agent's first request to its model. */
const start =
  (before, ...flags) =>
  async () => {
    const [began, next] = [performance.now(), model.requests.length];
    await run(...before, claude.bin, ...flags, ...claude.headless('hello'))();
    return model.requests[next].at - began;
  };

try {
  await run(TORI, 'trust', '--yes')();
  const whole = await race(ROUNDS, {
    bare: run('true'),
    rival: run(SRT, 'true'),
    open: run(TORI, 'wrap', 'true'),
    boxed: run(TORI, 'wrap', '--box', 'true'),
  });
  report('Added by a box', whole.boxed - whole.open, 'sandbox-runtime', whole.rival - whole.bare, 0.5);
  report('Added by tori and a box', whole.boxed - whole.bare, 'sandbox-runtime', whole.rival - whole.bare);

  const own = await race(ROUNDS, {
    bare: start([]),
    sandboxed: start([], '--settings', '{"sandbox":{"enabled":true}}'),
    unwatched: start([TORI, 'wrap', '--watch', 'shell']),
    watched: start([TORI, 'wrap']),
    boxed: start([TORI, 'wrap', '--box']),
  });
  report("Claude's start under the exec watch", own.watched, 'without it', own.unwatched);
  report("Added to Claude's start by a box", own.boxed - own.watched, 'sandbox-runtime', whole.rival - whole.bare, 0.5);
  report(
    "Added to Claude's start by a box",
    own.boxed - own.watched,
    'its own sandbox alone',
    own.sandboxed - own.bare,
  );
} finally {
  model.close();
  box.remove();
}
