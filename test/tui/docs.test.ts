import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bindingsByGroup, keyLabel } from '../../tui/keys.ts';

const PAGE = path.join(import.meta.dirname, '../../docs/review.md');

test('the key reference is the table that the code uses (vitest -u writes it)', async () => {
  const rows = bindingsByGroup().flatMap(([group, bindings]) =>
    bindings.map(({ keys, help }, index) => {
      const labels = keys.map((key) => `\`${keyLabel(key)}\``).join(' ');
      return `| ${index === 0 ? group : ''} | ${labels} | ${help} |`;
    }),
  );
  const table = ['| Where | Keys | Does |', '|---|---|---|', ...rows].join('\n');
  const page = fs.readFileSync(PAGE, 'utf8');
  expect(page).toMatch(/^## Keys\n\n\|/m);
  await expect(page.replace(/(?<=^## Keys\n\n)(\|.*\n)+/m, () => `${table}\n`)).toMatchFileSnapshot(PAGE);
});
