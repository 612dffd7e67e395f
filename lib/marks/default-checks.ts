const SCRIPTS = ['lint', 'build', 'typecheck', 'check'];

/** What counts as a check in a project that has no list of its own. */
export const DEFAULT_CHECKS: readonly string[] = [
  ...['test', 'check', 'clippy', 'build', 'nextest'].map((verb) => `cargo ${verb}`),
  'npm test',
  ...['test', ...SCRIPTS].map((script) => `npm run ${script}`),
  ...['pnpm', 'yarn'].flatMap((runner) => ['test', ...SCRIPTS].map((script) => `${runner} ${script}`)),
  'bun test',
  ...SCRIPTS.map((script) => `bun run ${script}`),
  ...['tsc', 'vitest', 'jest', 'eslint', 'pytest', 'mypy', 'ruff'],
  ...['go test', 'go vet', 'make test', 'make check', 'gradle test', './gradlew test', 'swift test'],
];
