import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { procTable, psTable } from '../../lib/processes/table.ts';

async function shell(line) {
  const child = spawn('/bin/sh', ['-c', line]);
  onTestFinished(() => void child.kill());
  const [said] = await once(child.stdout, 'data');
  return { pid: child.pid, said: String(said) };
}

describe.each(Object.entries(process.platform === 'linux' ? { procTable, psTable } : { psTable }))('%s', (_, table) => {
  test("finds a shell's parent and line", async () => {
    const line = 'echo  "é b"; read -r x';
    const { pid } = await shell(line);
    expect(table.processOf(pid)).toMatchObject({
      pid,
      parent: process.pid,
      ended: false,
      born: expect.stringMatching(/\d/),
    });
    expect(table.allProcesses()).toContainEqual(table.processOf(pid));
    expect(table.argvOf(pid)).toEqual(['/bin/sh', '-c', line]);
    expect([table.anyNames('b"; read -r x'), table.anyNames(`no such ${pid}`)]).toEqual([true, false]);
    expect(table.processOf(2 ** 22 + 1)).toBeUndefined();
  });

  test('knows a process that has ended and is not collected', async () => {
    const { said } = await shell(
      '(while ! ps -o args= -p $$ | grep -q ^sleep; do sleep 0.01; done) & echo $!; exec sleep 60',
    );
    await vi.waitFor(() => expect(table.processOf(Number(said))?.ended).toBe(true), 10_000);
  });
});

test.runIf(process.platform === 'linux')('reads the variables of a process in the middle of an exec', async () => {
  const again = 'exec /bin/sh -c "$0" "$0"';
  const { pid } = await shell(`echo; exec /bin/sh -c '${again}' '${again}'`);
  const wait = vi.spyOn(Atomics, 'wait');
  onTestFinished(() => wait.mockRestore());
  // On a machine under load it may give up, but only after waiting.
  const isMissed = () => (wait.mockClear(), !procTable.environmentOf(pid) && wait.mock.calls.length === 0);
  expect(Array.from({ length: 10_000 }).filter(isMissed)).toHaveLength(0);
});
