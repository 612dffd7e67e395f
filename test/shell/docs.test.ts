import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HAZARDS } from '../../lib/shell/hazards/index.ts';
import { LIMITS } from '../../lib/shell/limits.ts';

const PAGE = path.join(import.meta.dirname, '../../docs/hazards.md');
const TABLE = /^\| Id \|.*\n(?:\|.*\n)+/m;

// `npx vitest run test/shell/docs.test.ts --update` rewrites the table.
test('the page lists every hazard as the code has it', async () => {
  const rows = Object.entries(HAZARDS).map(([id, { kind, severity, reason, matches }]) => {
    const example = matches.find((command) => !/[|`\n]/.test(command) && command.length < 70);
    return `| \`${id}\` | ${kind} | ${severity} | ${reason} | ${example ? `\`${example}\`` : ''} |\n`;
  });
  const table = `| Id | Kind | Severity | What would happen | Example |\n|---|---|---|---|---|\n${rows.join('')}`;
  await expect(fs.readFileSync(PAGE, 'utf8').replace(TABLE, () => table)).toMatchFileSnapshot(PAGE);
});

test.each(Object.entries(LIMITS))('the page states the limit on %s', (_, limit) => {
  expect(fs.readFileSync(PAGE, 'utf8')).toContain(`| ${limit.toLocaleString('en-US')} |`);
});
