// The schemas and the table in the docs are made here from lib/settings/keys.ts. After changing that, run this with -u.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PROPOSAL, REPOSITORY_SETTINGS, SETTINGS } from '../../lib/settings/keys.ts';
import { TOOLS } from '../../lib/session/events.ts';
import { POLICY_KEYS } from '../../lib/settings/policy-section.ts';
import { DECISIONS } from '../../lib/settings/tool-rules.ts';
import { CLASSES } from '../../lib/shell/class.ts';
import { HAZARD_IDS, HAZARDS } from '../../lib/shell/hazards/index.ts';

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

function policySchema(decisions) {
  const named = (description, more) => ({
    description,
    type: 'object',
    additionalProperties: { enum: decisions },
    ...more,
  });
  const loosens = decisions.includes('allow');
  const hazards = HAZARD_IDS.filter((id) => HAZARDS[id].severity !== 'locked');
  const keys = {
    ...Object.fromEntries(
      CLASSES.map((name) => [name, { description: `Calls of the class ${name}`, enum: decisions }]),
    ),
    rules: named("By tool: one of these, or the agent's own name for one", {
      properties: Object.fromEntries(TOOLS.map((tool) => [tool, { enum: decisions }])),
    }),
    commands: named("By a command's leading words"),
    hazards: named("By a hazard's id", {
      propertyNames: { enum: hazards },
      additionalProperties: { enum: loosens ? ['off', false, ...decisions] : decisions },
    }),
    taint: closed({
      trusted: {
        description: 'Hosts and repositories whose text does not taint a session',
        type: 'array',
        items: { type: 'string' },
      },
    }),
  };
  expect(Object.keys(keys)).toEqual([...POLICY_KEYS]);
  return closed({ ...keys, taint: loosens ? keys.taint : undefined });
}

const closed = (properties) => ({ type: 'object', properties, additionalProperties: false });
const file = (properties) => closed({ $schema: { type: 'string' }, ...properties });

test.each([
  ['settings', "tori's settings", () => schemaOf(SETTINGS)],
  ['policy', "tori's policy.yaml", () => file({ policy: policySchema(DECISIONS) })],
  [
    'repository-settings',
    '.tori/settings.json',
    () => file({ policy: policySchema(['ask', 'deny']), ...schemaOf(REPOSITORY_SETTINGS).properties }),
  ],
  ['project', '.tori/project.json', () => file(schemaOf(PROPOSAL).properties)],
])('%s.schema.json matches the tables of keys', async (name, title, body) => {
  const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title, ...body() };
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(docs(`${name}.schema.json`));
});

test('the reference matches the table of keys', async () => {
  const table = /(\| Key \| Value \| Default \| Meaning \|\n.*\n)(\|.*\n)*/;
  const page = fs.readFileSync(docs('settings.md'), 'utf8');
  expect(page).toMatch(table);
  await expect(page.replace(table, (_, head) => head + rowsOf(SETTINGS).join(''))).toMatchFileSnapshot(
    docs('settings.md'),
  );
});
