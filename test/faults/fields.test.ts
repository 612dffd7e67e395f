// Stored files that are still JSON, with a field missing or of another type, against every command that reads them.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listDrafts, readDraft } from '../../lib/approvals/drafts.ts';
import { buildProgram } from '../../lib/cli/main.ts';
import { ToriError } from '../../lib/errors.ts';
import { listInbox } from '../../lib/inbox/inbox.ts';
import { listSessions } from '../../lib/journal/list.ts';
import { pendingLooks } from '../../lib/review/looked.ts';
import { listSnapshots } from '../../lib/snapshots/list.ts';
import { listWorkers, recordFile } from '../../lib/workers/record.ts';
import { fixtures, restored, rewrite, storedFiles } from '../formats/fixtures.ts';

const RAW =
  /Cannot read prop|is not a function|not iterable|argument must be|\bundefined\b|NaN|\[object |Invalid (time|D)/;
const OTHERS = [undefined, null, 7, -1e300, 'x', true, [], [null], {}];

/** Gives all that the command prints. Any error but tori's own is thrown. */
async function run(args) {
  let said = '';
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((text) => Boolean((said += text))),
  );
  try {
    const program = await buildProgram([args[0]], (name) => import(`../../lib/commands/${name}.ts`));
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof ToriError)) throw error;
    // This names the type that it found.
    said += error.message.replace(/is not as tori writes it.*/, '');
  } finally {
    await pendingLooks();
    for (const spy of spies) spy.mockRestore();
    process.exitCode = undefined;
  }
  return said.replace(/is not as tori writes it.*/g, '');
}

function* pathsIn(value, at = []) {
  yield at;
  if (typeof value === 'object') for (const key in value) yield* pathsIn(value[key], [...at, key]);
}

function withValue(value, [key, ...rest], other) {
  if (key === undefined) return other;
  return Object.assign(structuredClone(value), { [key]: withValue(value[key], rest, other) });
}

// The newest of each story.
test.each([/^v\w+$/, /-waiting$/].map((pattern) => fixtures(pattern).sort().at(-1)))(
  '%s gives no raw error',
  async (name) => {
    const box = restored(name);
    rewrite(/\.jsonl$|\/places\//, (text) => text.replace(/\/var\/tmp\/tori-test-\w+/g, box.root));
    const cwd = process.cwd();
    process.chdir(box.project);
    vi.useFakeTimers({ toFake: ['Date'], now: listWorkers()[0].started + 60_000 });
    onTestFinished(() => void (vi.useRealTimers(), process.chdir(cwd)));

    const inbox = [['inbox'], ['inbox', '--json'], ...listInbox().map(({ id }) => ['inbox', 'show', id])];
    const reviews = listSessions().flatMap(({ id }) =>
      ['--full', '--json', '--format=html'].map((flag) => ['review', flag, id]),
    );
    const snapshots = [['snapshots'], ['undo', '-n'], ['undo', '-n', listSnapshots(box.project).at(-1).id]];
    const readers = [
      [/\/(sessions|places)\//, [['sessions', '--all'], ...reviews, ['snapshots'], ['inbox']]],
      [/\/logs\//, [...snapshots, ...reviews]],
      [/\/(workers|inbox|drafts|runs|taints)\/|days|away/, [...inbox, ['workers'], ['workers', '--json']]],
      [/trusted|proposals/, [['trust', '--list'], ['proposals']]],
      [/autopilot|remote/, [['autopilot'], ['remote', 'status']]],
      [/./, [['sessions', '--all']]],
    ];
    for (const args of readers.flatMap(([, each]) => each)) expect(await run(args), `${args}`).not.toMatch(RAW);

    const places = storedFiles(/^(?!.*\/(objects|audit|output|diff|ledger|lock|policy))/).map((file) => {
      const lines = fs.readFileSync(file, 'utf8').split(/(?<=\})\n(?=\{)/);
      const fields = lines.flatMap((line, row) =>
        [...pathsIn(JSON.parse(line))].map((at) => ({ file, lines, row, at })),
      );
      return { weight: 5 + fields.length, arbitrary: fc.constantFrom(...fields) };
    });
    const property = fc.asyncProperty(fc.oneof(...places), fc.constantFrom(...OTHERS), async (place, other) => {
      const { file, lines, row, at } = place;
      const changed = JSON.stringify(withValue(JSON.parse(lines[row]), at, other)) ?? '';
      fs.writeFileSync(file, `${lines.with(row, changed).join('\n')}\n`);
      try {
        for (const args of readers.find(([pattern]) => pattern.test(path.relative(box.root, file)))[1])
          expect(await run(args), `tori ${args.join(' ')}, after ${file}: ${changed}`).not.toMatch(RAW);
      } finally {
        fs.writeFileSync(file, lines.join('\n'));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 150, endOnFailure: true, unbiased: true });
  },
);

test('a worker whose record is damaged stays listed, and says so', () => {
  restored('v1');
  const [{ id }] = listWorkers();
  fs.writeFileSync(recordFile(id), '{"version":1}');
  expect(listInbox().find(({ worker }) => worker === id).problem).toMatch(/worker\.json is damaged/);
});

test('a damaged answer approves nothing', () => {
  restored('v1');
  const [{ id, created }] = listDrafts();
  const file = storedFiles(/draft\.json/)[0].replace('draft.json', 'answer.json');
  fs.writeFileSync(file, JSON.stringify({ approved: 'false', by: 'x', at: created }));
  expect(() => readDraft(id)).toThrow(/damaged/);
});
