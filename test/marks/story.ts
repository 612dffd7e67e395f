// Plays calls into a real journal, through the real shell analysis and the real files of a sandbox.
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { surroundingsOf } from '../../lib/gate/surroundings.ts';
import { callFacts, mentionedFiles, resultFacts } from '../../lib/journal/facts.ts';
import { createJournal } from '../../lib/journal/write.ts';
import { reviewJson } from '../../lib/review/json.ts';
import { watchMarks } from '../../lib/review/live.ts';
import { buildReview } from '../../lib/review/model.ts';
import { openSecrets } from '../../lib/secrets/values.ts';
import { analyseCall } from '../../lib/shell/analyse.ts';
import { realFiles } from '../../lib/shell/file-view.ts';
import { isIgnored } from '../../lib/snapshots/ignore.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = { 'src/a.js': 'a\n', 'src/b.js': 'b\n', '.env': 'PORT=3000\n' };
const TOOLS = { read: 'read_file', write: 'write_file', list: 'search' };

export function story({ files = {}, homeFiles = {}, git = false, box = undefined } = {}) {
  box ??= sandbox({ files: { ...FILES, ...files }, homeFiles, git });
  const project = findProject(box.project);
  const journal = createJournal({
    agent: 'scripted',
    project: project.root,
    projectId: project.id,
    projectMain: project.main,
  });
  onTestFinished(journal.close);
  const records = [journal.header];
  const live = watchMarks([journal.header]);
  const secrets = openSecrets({ root: box.project, env: {} });
  const around = surroundingsOf(project, secrets)(box.project);
  const { redactWords, holdsToken } = secrets;
  const source = {
    project: box.project,
    files: realFiles,
    redactWords,
    holdsToken,
    isIgnored: (file) => isIgnored(project, file),
  };
  const absolute = (file) => path.resolve(box.project, file.replace(/^~/, box.home));

  const add = (fields) => {
    const record = JSON.parse(JSON.stringify({ at: journal.header.at + records.length, ...fields }));
    records.push(record);
    journal.append(record);
    live.add(record);
  };

  /** Starts a call. It ends at once unless `later` is set or it is denied. */
  const call = (fields, { decision = 'allow', later = false, record = {}, during, changes, ...outcome } = {}) => {
    const made = { id: `call-${records.length}`, name: fields.tool, cwd: box.project, ...fields };
    const facts = analyseCall(made, around);
    const before = callFacts(made, facts, source);
    const { id, tool, name } = made;
    add({
      type: 'call',
      id,
      tool,
      name,
      summary: facts.summary,
      class: 'exec',
      decision,
      reason: 'A reason.',
      ...before,
      ...record,
    });
    const end = ({ output = '', ...ending } = {}) => {
      const result = { status: ending.exit ? 'failed' : 'ok', ...ending };
      add({ type: 'result', id, ...result, ...resultFacts(made, facts, before, { ...result, output }, source) });
    };
    during?.();
    if (!later && decision !== 'deny') end(outcome);
    if (changes) change(changes, id);
    return { id, end };
  };

  const change = (changes, id) => {
    const changed = Object.entries(changes).map(([file, how]) => ({
      path: absolute(file),
      change: how,
      ignored: source.isIgnored(absolute(file)) || undefined,
    }));
    add({ type: 'change', id, before: 'gone', after: 'gone', files: changed });
  };

  const use = (action) => (file, options) =>
    call({ tool: TOOLS[action] ?? 'edit_file', files: [{ action, path: absolute(file) }] }, options);
  const review = () => buildReview(records);
  const json = () => reviewJson(review());

  add({ type: 'run', trusted: true, unattended: false, auto: false, limits: [] });
  return {
    box,
    id: journal.id,
    records,
    live,
    add,
    absolute,
    change,
    turn: (prompt = 'Do it', mentions = []) =>
      add({ type: 'turn', prompt, mentions: mentionedFiles(mentions.map(absolute), source) }),
    read: use('read'),
    list: use('list'),
    edit: use('edit'),
    write: use('write'),
    remove: use('delete'),
    move: (from, to) =>
      call({ tool: 'edit_file', files: [{ action: 'move', from: absolute(from), path: absolute(to) }] }),
    search: (where, output = '') =>
      call({ tool: 'search', files: [{ action: 'read', path: absolute(where) }] }, { output }),
    /** A command line and its exit code. */
    sh: (command, exit = 0, options = {}) => call({ tool: 'shell', command }, { exit: exit ?? undefined, ...options }),
    settings: (value) => box.writeHome({ '.config/tori/settings.json': value }),
    review,
    json,
    last: () => json().turns.at(-1),
    verdicts: () => json().turns.map((turn) => turn.verdict),
    badges: () =>
      review()
        .turns.at(-1)
        .badges.map((badge) => badge.text),
  };
}
