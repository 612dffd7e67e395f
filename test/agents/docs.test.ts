// After a change to an adapter's `support`, rewrite the page with: npx vitest run -u test/agents/docs.test.ts
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../lib/agents/index.ts';

const PAGE = path.join(import.meta.dirname, '../../docs/agents.md');
const row = (cells) => `| ${cells.join(' | ')} |`;

test("the page's support table and limits are the adapters' own declarations", async () => {
  const head = [
    'Agent',
    'Tested with',
    'How the hooks get in',
    'Who asks',
    'Ordinary asks are left to it in',
    'In an untrusted folder',
  ];
  const rows = ADAPTERS.map(({ title, support }) => [
    title,
    support.tested,
    support.hooks,
    support.asks,
    support.ownChecks,
    support.untrusted,
  ]);
  const parts = {
    support: [head, head.map(() => '---'), ...rows].map(row).join('\n'),
    limits: ADAPTERS.map(({ title, support }) =>
      [`### ${title}\n`, ...support.limits.map((limit) => `- ${limit}`)].join('\n'),
    ).join('\n\n'),
  };
  let page = fs.readFileSync(PAGE, 'utf8');
  for (const [name, text] of Object.entries(parts)) {
    const region = new RegExp(`(?<=<!-- ${name} -->\n).*(?=<!-- /${name} -->)`, 's');
    expect(page).toMatch(region);
    page = page.replace(region, () => `\n${text}\n\n`);
  }
  await expect(page).toMatchFileSnapshot(PAGE);
});

test('each adapter names the version that the tests install', () => {
  const { dependencies } = JSON.parse(
    fs.readFileSync(path.join(import.meta.dirname, '../real/agents/package.json'), 'utf8'),
  );
  expect(ADAPTERS.map(({ support }) => support.tested)).toEqual(
    ADAPTERS.map(({ packages }) => dependencies[packages[0]]),
  );
});
