import { describe, expect, test } from 'vitest';
import { HAZARDS } from '../../lib/shell/hazards/index.ts';
import { ids, UNTRUSTED } from './world.ts';

describe.each(Object.entries(HAZARDS).filter(([, { matches }]) => matches.length > 0))(
  '%s',
  (id, { kind, matches, spares }) => {
    const changes = kind === 'untrusted' ? UNTRUSTED : {};

    test.each(matches)('is raised by %s', (command) => {
      expect(ids(command, changes)).toContain(id);
    });

    test.each(spares)('is not raised by %s', (command) => {
      expect(ids(command, changes)).not.toContain(id);
    });
  },
);

test('every hazard that a command can raise has examples of both kinds', () => {
  const lacking = Object.entries(HAZARDS).filter(([, { matches, spares }]) => !matches.length || !spares.length);
  expect(lacking.map(([id]) => id)).toEqual(['no-snapshot', 'secret-leak', 'secret-read']);
});
