// Journals in bulk, for the tests and the benchmark of long lists.
import { createJournal } from '../../lib/journal/write.ts';
import { findProject } from '../../lib/trust/project.ts';

/** A session of reads, edits and tests, of which every third fails. HOME must be the sandbox's. */
export function longSession(box, calls, { perTurn = 20, prompt = 'Step' } = {}) {
  const { id, root, main } = findProject(box.project);
  const journal = createJournal({ agent: 'scripted', project: root, projectId: id, projectMain: main });
  journal.append({ type: 'run', at: journal.header.at, trusted: true, unattended: false, auto: true, limits: [] });
  for (let n = 0; n < calls; n++) {
    const at = journal.header.at + n;
    if (n % perTurn === 0) journal.append({ type: 'turn', at, prompt: `${prompt} ${n / perTurn + 1}` });
    const call = { type: 'call', at, id: `call-${n}`, name: 'tool', decision: 'allow', reason: 'No rule objects.' };
    const path = `${root}/src/${(n >> 2) % 200}.js`;
    const steps = [{ words: ['npm', 'test'], exit: 'own', writes: true }];
    const [action, tool, kind] = n % 4 ? ['edit', 'edit_file', 'write'] : ['read', 'read_file', 'read'];
    journal.append(
      n % 4 === 3
        ? { ...call, class: 'exec', tool: 'shell', summary: 'npm test', steps }
        : { ...call, class: kind, tool, summary: path, files: [{ action, path, existed: true }] },
    );
    journal.append({ type: 'result', at, id: call.id, status: 'ok', exit: n % 4 === 3 && n % 3 === 0 ? 1 : 0 });
  }
  journal.append({ type: 'exit', at: journal.header.at + calls, code: 0 });
  journal.close();
  return journal.id;
}
