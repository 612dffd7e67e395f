// The schema and the table in the docs are made here from lib/settings/keys.ts. After changing that, run this with -u.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../lib/settings/keys.ts';

const docs = (file) => path.join(import.meta.dirname, '../../docs', file);

function schemaOf(shape) {
  if (shape.kind === 'leaf') return { description: shape.about, ...shape.schema, default: shape.initial };
  if (shape.kind === 'per-project') return { type: 'object', additionalProperties: schemaOf(shape.each) };
  const properties = Object.fromEntries(Object.entries(shape.keys).map(([key, part]) => [key, schemaOf(part)]));
  return { type: 'object', properties, additionalProperties: shape === SETTINGS };
}

function rowsOf(shape, at = []) {
  if (shape.kind === 'per-project') return rowsOf(shape.each, [...at, '<path>']);
  if (shape.kind === 'section') return Object.entries(shape.keys).flatMap(([key, part]) => rowsOf(part, [...at, key]));
  const initial = shape.initial === undefined ? '' : `\`${JSON.stringify(shape.initial)}\``;
  return [`| \`${at.join('.')}\` | ${shape.expects} | ${initial} | ${shape.about} |\n`];
}

test('the JSON Schema matches the table of keys', async () => {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: "tori's settings",
    ...schemaOf(SETTINGS),
  };
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(docs('settings.schema.json'));
});

test('the reference matches the table of keys', async () => {
  const table = /(\| Key \| Value \| Default \| Meaning \|\n.*\n)(\|.*\n)*/;
  const page = fs.readFileSync(docs('settings.md'), 'utf8');
  expect(page).toMatch(table);
  await expect(page.replace(table, (_, head) => head + rowsOf(SETTINGS).join(''))).toMatchFileSnapshot(
    docs('settings.md'),
  );
});
