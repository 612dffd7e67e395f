import { describe, expect, test } from 'vitest';
import { runGit } from '../../lib/git/run.ts';
import { findProject } from '../../lib/trust/project.ts';
import { scanProject } from '../../lib/trust/scan.ts';
import { trustProject } from '../../lib/trust/store.ts';
import { TORI } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { buildCanaries, GITS, gitSandbox, onTerminal, openGuard } from './support.ts';

describe.for(GITS)('on $name', ({ folder }) => {
  test.skipIf(!folder)('every canary fires once trusted, and none before', { timeout: 600_000 }, async () => {
    const box = gitSandbox(folder);
    const { canaries, script, fired, reset } = buildCanaries(box);
    const names = canaries.map(({ name }) => name);
    expect(names.length).toBeGreaterThan(60);

    // The scan finds each, but for two whose hook lies in another folder. Neither it nor tori's own git runs any.
    const unseen = canaries.filter(({ repo }) => !scanProject(findProject(repo), repo).some(({ by }) => by === 'git'));
    expect(unseen.map(({ name }) => name).sort()).toEqual(['local-remote-hook', 'rewritten-remote']);
    for (const { repo } of canaries) await runGit(['status'], { cwd: repo }).catch(() => {});
    expect(fired()).toEqual([]);

    // Under tori wrap, from a script, in repositories that the session has never seen.
    reset();
    const wrapped = openScreen(box, TORI, ['wrap', '--unattended', 'sh', '-c', `${script}\necho all tried`]);
    await wrapped.exited;
    expect(wrapped.text()).toContain('all tried');
    expect(fired()).toEqual([]);

    // The overrides alone, with no shim and nothing refused at the gate.
    reset();
    const { hazards, sh, withoutShim } = await openGuard(box, { approve: true });
    for (const { repo, trigger } of canaries) await hazards(trigger, repo);
    await onTerminal(box, script, withoutShim);
    expect(fired()).toEqual([]);

    // Everyday commands work, but where an object is missing on purpose, or the config cannot be overridden.
    reset();
    const work =
      'echo more >>a.txt && git status && git diff | grep @@ && git log -p && git add a.txt && git commit -m more';
    const tries = canaries.map(({ name, repo }) => `(cd ${repo} && ${work}) >/dev/null || echo ${name}`);
    expect((await sh(tries.join('\n'))).stdout.split('\n').sort()).toEqual(['filter-not-utf8', 'lazy-fetch']);
    expect(fired()).toEqual([]);

    // The same session after trust, which also shows that each canary is alive.
    reset();
    for (const { repo, name } of canaries) {
      const inner = { 'nested-repo': 'inner', 'nested-index-v4': 'a-inner', 'embedded-bare': 'docs' }[name];
      for (const each of inner ? [repo, `${repo}/${inner}`] : [repo]) await trustProject(findProject(each));
    }
    await hazards('true');
    await onTerminal(box, script, withoutShim);
    // The session's own project is still untrusted, and that keeps git out of embedded bare repositories.
    expect(names.filter((name) => !fired().includes(name))).toEqual(['embedded-bare']);
  });
});
