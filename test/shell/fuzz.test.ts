import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseCommand } from '../../lib/shell/analyse.ts';
import { HAZARDS } from '../../lib/shell/hazards/index.ts';
import { LIMITS } from '../../lib/shell/limits.ts';
import { classOf, ids, PROJECT, steps, stops, world } from './world.ts';

const SEEDED = { seed: 1, numRuns: 1500 };
const EXAMPLES = Object.values(HAZARDS).flatMap(({ matches, spares }) => [...matches, ...spares]);
const SYNTAX = [
  ...'|&;()<>{}[]$`"\'\\\n*?~#=!',
  '$(',
  '${',
  '<<X\n',
  '\nX\n',
  '--',
  'do',
  'done',
  'constructor',
  '__proto__',
];
const piece = fc.constantFrom(...EXAMPLES.flatMap((example) => example.split(' ')), ...SYNTAX, ...SYNTAX);
const soup = fc
  .array(fc.tuple(piece, fc.constantFrom(' ', ' ', '')), { maxLength: 14 })
  .map((pairs) => pairs.flat().join(''));
const spliced = fc
  .tuple(fc.constantFrom(...EXAMPLES), fc.nat(60), fc.nat(8), soup)
  .map(([example, at, cut, filling]) => example.slice(0, at) + filling + example.slice(at + cut));
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

test('any text gets facts, and never through the catch-all for a failed analysis', () => {
  fc.assert(
    fc.property(fc.oneof(soup, spliced, fc.string({ unit: 'binary' })), (command) => {
      const { parsed, steps } = analyseCommand(command, world());
      const found = steps.flatMap((step) => step.hazards);
      expect(steps.length).toBeGreaterThan(0);
      expect(found.map(({ reason }) => reason).join()).not.toContain('the analysis failed');
      if (!parsed) expect(found.map(({ kind }) => kind)).toContain('opaque');
      for (const { path } of found.flatMap(({ targets = [] }) => targets)) expect(path.startsWith(PROJECT)).toBe(true);
    }),
    SEEDED,
  );
});

test('no nesting hides a command', () => {
  const layer = fc.constantFrom(
    (inner) => `sh -c ${quote(inner)}`,
    (inner) => `eval ${quote(inner)}`,
    (inner) => `echo ${quote(inner)} | bash`,
    (inner) => `sudo env A=1 bash -ec ${quote(inner)}`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `cat <( ${inner} )`,
    (inner) => `( ${inner} ) 2>&1`,
    (inner) => `true && { ${inner}; }`,
    (inner) => `while false; do ${inner}; done`,
  );
  fc.assert(
    fc.property(fc.array(layer, { maxLength: 5 }), (layers) => {
      expect(stops(layers.reduce((inner, wrap) => wrap(inner), 'git push -f'))).toContain('force-push');
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test('quoted text is never a command', () => {
  fc.assert(
    fc.property(spliced, (text) => {
      expect(ids(`git commit -m ${quote(`Say ${text}`)}`)).toEqual([]);
      expect(classOf(`cat <<'END'\n${text}\nEND`)).toBe('read');
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test('words come out as Bash makes them', () => {
  const part = fc.constantFrom(
    'a',
    'b.c',
    '{x,y}',
    '{1..3}',
    '{a,{b,c}d}',
    '{,z}',
    "'p q'",
    '"$V"',
    '${V}',
    '${V%r}',
    '"${V#* }"',
    '\\ ',
    "$'\\x41'",
    '"{m,n}"',
    '{k}',
  );
  const words = fc
    .sample(fc.array(part, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 200 })
    .map((parts) => parts.join(''));
  const script = (word) => `V='q r'; printf '<%s>' ${word}`;
  const printed = execFileSync('bash', ['-c', words.map(script).join('; echo; ')], { encoding: 'utf8' }).split('\n');
  const ours = words.map((word) =>
    steps(script(word))[0]
      .words.slice(2)
      .map((text) => `<${text}>`)
      .join(''),
  );
  expect(ours).toEqual(printed);
});

test.each([
  ['length', `echo ${'a'.repeat(LIMITS.length)}`],
  ['nesting', `${'$('.repeat(100)}ls${')'.repeat(100)}`],
  ['open substitutions', '$('.repeat(400_000)],
  ['wrappers', `${'env '.repeat(100)}ls`],
  ['commands', 'ls;'.repeat(LIMITS.commands + 1)],
  ['loops', `${'for a in {1..60}; do '.repeat(4)}ls${'; done'.repeat(4)}`],
  ['a doubling variable', `a=aaaaaaaa;${'a=$a$a;'.repeat(60)}`],
  ['a doubling list', `a=(x);${'a=("${a[@]}" "${a[@]}");'.repeat(60)}`],
  ['a doubling file', `echo a > f;${'cat f f >> f;'.repeat(60)}`],
])('past the limit on %s it asks', (_, command) => {
  expect(stops(command)).toContain('too-complex');
});
