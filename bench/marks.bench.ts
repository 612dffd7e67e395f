// What the journal, the marks and an import cost. Needs a build.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { resultFacts } from '../lib/journal/facts.ts';
import { findSession, listSessions } from '../lib/journal/list.ts';
import { readJournal } from '../lib/journal/read.ts';
import { createJournal } from '../lib/journal/write.ts';
import { watchMarks } from '../lib/review/live.ts';
import { buildReview } from '../lib/review/model.ts';
import { realFiles } from '../lib/shell/file-view.ts';
import { findProject } from '../lib/trust/project.ts';
import { claudeRows, jsonLines } from '../test/import/rows.ts';
import { createSandbox, TORI } from '../test/support/sandbox.ts';
import { race, report } from './measure.ts';

const box = createSandbox({ files: Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`src/${n}.js`, 'x\n'])) });
process.env.HOME = box.home;
delete process.env.XDG_CONFIG_HOME;
delete process.env.XDG_STATE_HOME;
const project = findProject(box.project);
const header = { agent: 'scripted', project: project.root, projectId: project.id, projectMain: project.main };
const options = { cwd: box.project, env: box.env, stdio: 'ignore' } as const;

/** Turns of 20 calls: reads, edits and tests, of which every third fails. */
function* records(from: number, calls: number) {
  for (let n = from; n < from + calls; n++) {
    if (n % 20 === 0) yield { type: 'turn', at: n, prompt: `Turn ${n / 20}` };
    const call = {
      type: 'call',
      at: n,
      id: `call-${n}`,
      name: 'tool',
      class: 'exec',
      decision: 'allow',
      reason: 'A reason.',
    };
    const file = `${box.project}/src/${(n >> 2) % 200}.js`;
    yield n % 4 === 3
      ? { ...call, tool: 'shell', summary: 'npm test', steps: [{ words: ['npm', 'test'], exit: 'own', writes: true }] }
      : {
          ...call,
          tool: 'edit_file',
          summary: file,
          files: [{ action: n % 4 ? 'edit' : 'read', path: file, existed: true }],
        };
    yield { type: 'result', at: n, id: call.id, status: 'ok', exit: n % 3 ? 0 : 1 };
  }
}

try {
  for (let n = 0; n < 2000; n++) createJournal(header).close();
  const journal = createJournal(header);
  for (const record of records(0, 10_000)) journal.append(record);
  const session = findSession(journal.id, project);
  const all = readJournal(session);
  const output = Array.from({ length: 13_000 }, (_, n) => `src/${n % 200}.js:${n}:${'x'.repeat(64)}`).join('\n');
  const search = { id: '1', tool: 'search', name: 'search', cwd: box.project };
  const times = await race(7, {
    node: () => void execFileSync(process.execPath, ['-e', '0'], options),
    review: () => void execFileSync(TORI, ['review', '--format', 'text'], options),
    list: () => void listSessions(project),
    read: () => void readJournal(session),
    judge: () => void buildReview(all),
    matches: () => void resultFacts(search, { steps: [] }, {}, { status: 'ok', output }, { files: realFiles }),
  });
  report('Text review of 10,000 calls among 2,000 sessions', times.review, '`node -e 0`', times.node);
  report('Listing 2,000 sessions', times.list, '`node -e 0`', times.node);
  report('Judging 10,000 calls', times.judge, 'reading them', times.read);
  report('Finding the files in 1 MB of matches', times.matches, '`node -e 0`', times.node);

  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const live = watchMarks([journal.header]);
  const blocks = Array.from({ length: 10 }, (_, block) => {
    const start = performance.now();
    for (const record of records(block * 10_000, 10_000)) {
      if (record.type === 'turn') live.badges();
      live.add(record);
    }
    const ms = performance.now() - start;
    collect();
    return { ms, heap: process.memoryUsage().heapUsed / 2 ** 20 };
  });
  report('Live marks, the last 10,000 of 100,000 calls', blocks[9].ms, 'the second 10,000', blocks[1].ms, 1.5);
  console.log(`| Heap growth over the last 80,000 calls | ${(blocks[9].heap - blocks[1].heap).toFixed(1)} MB | | | |`);

  const rows = claudeRows(box.project);
  const peak = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;
  const [small, large] = [10, 100].map((megabytes) => {
    const file = `${box.temp}/${megabytes}.jsonl`;
    fs.writeFileSync(file, jsonLines([rows.prompt('Go', { sessionId: file })]));
    for (let n = 0; fs.statSync(file).size < megabytes * 2 ** 20; n++) {
      fs.appendFileSync(
        file,
        jsonLines(rows.call('Bash', { command: `cat src/${n % 200}.js` }, 'a line\n'.repeat(1000))),
      );
    }
    const start = performance.now();
    const { stdout } = spawnSync(process.execPath, ['--import', peak, TORI, 'import', file], {
      ...options,
      stdio: 'pipe',
    });
    return { ms: performance.now() - start, rss: Math.round(Number(String(stdout).trim().split('\n').at(-1)) / 1024) };
  });
  report(`Importing 100 MB (peak ${large.rss} MB)`, large.ms, `10 MB (peak ${small.rss} MB)`, small.ms, 10);
} finally {
  box.remove();
}
