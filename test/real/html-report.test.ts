import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { openKeeper } from '../../lib/snapshots/keeper.ts';
import { findProject } from '../../lib/trust/project.ts';
import { story } from '../marks/story.ts';

const BROWSER = execFileSync('sh', ['-c', 'command -v chromium google-chrome || true'], { encoding: 'utf8' }).split(
  '\n',
)[0];
if (!BROWSER && !process.env.CI)
  console.warn('SKIPPED: the HTML report is not tested, because Chromium is not installed.');

test.skipIf(!BROWSER && !process.env.CI)(
  'the page shows diffs as text, and its policy lets nothing load or run',
  async () => {
    const requests = [];
    const server = http.createServer((request, response) => (requests.push(request.url), response.end()));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const markup = `<img src="http://127.0.0.1:${server.address().port}/x"><script>document.title = 'r' + 'an'</script>`;

    const s = story({ git: true });
    const keeper = openKeeper({ project: findProject(s.box.project), record: s.add, session: () => s.id });
    await keeper.turnStarted();
    s.turn(`Fix the page ${markup}`);
    const edit = s.edit('src/a.js', { later: true });
    await keeper.beforeCall({ id: edit.id, tool: 'shell' });
    s.box.write({ 'src/a.js': `${markup}\n`, '.env': 'PASSWORD=never-on-the-page\n' });
    edit.end();
    await keeper.afterCall(edit.id);
    s.sh('npm test', 1, { ms: 412 });
    await keeper.close();
    const { stdout: page } = await s.box.tori(['review', '--format', 'html'], { reject: true });

    const open = (html) => {
      fs.writeFileSync(`${s.box.temp}/review.html`, html);
      const flags = ['--headless', '--no-sandbox', '--disable-gpu', '--enable-logging=stderr', '--dump-dom'];
      return s.box.run(BROWSER, [...flags, `file://${s.box.temp}/review.html`], { reject: true });
    };
    const shown = await open(page);
    expect(shown.stdout).toMatch(/<h1 class="bad">Checks failed<\/h1>[^]*<del>-a<\/del><ins>\+&lt;img /);
    expect(shown.stdout).toContain('The contents of a secret file are never shown.');
    expect(shown.stdout).not.toMatch(/<img|<script|never-on-the-page/);
    expect(shown.stderr).not.toContain('Content Security Policy');

    const tampered = await open(page.replace('<main>', `<main>${markup}`));
    expect(tampered.stderr).toContain('Content Security Policy');
    expect(tampered.stdout).not.toContain('<title>ran');
    expect(requests).toEqual([]);
  },
);
