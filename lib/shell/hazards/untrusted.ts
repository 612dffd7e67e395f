import { GATED_SERVERS } from '../../lsp/servers.ts';
import type { HazardEntry } from './entry.ts';

const UNTRUSTED = {
  kind: 'untrusted',
  severity: 'ask',
  advice: 'Read the files without running them, or ask the person to run `tori trust` for that folder.',
} as const;

/** Each loads scripts, plugins or settings that are code from the folder in which it runs. */
const TOOLS = [
  'npm|pnpm|yarn|bun|deno|turbo|nx|lerna|rush|gulp|grunt|node-gyp|pm2|nodemon',
  'tsc|vitest|jest|mocha|ava|playwright|cypress|karma|eslint|prettier|stylelint|biome|commitlint|lint-staged',
  'vite|webpack|rollup|parcel|next|nuxt|astro|ng|expo|storybook|babel|postcss|tailwindcss|electron|prisma|drizzle-kit',
  'pip|uv|poetry|pipenv|pdm|hatch|tox|nox|pytest|py.test|mypy|pylint|flake8|sphinx-build|mkdocs|invoke|fab',
  'uvicorn|gunicorn|flask|django-admin|alembic|celery|streamlit|jupyter|ipython',
  'cargo|rustc|rustfmt|wasm-pack|golangci-lint|staticcheck|gotestsum|goreleaser|mage|air',
  'make|cmake|ctest|ninja|meson|scons|bazel|bazelisk|buck2|just|task|mise|autoreconf|xcodebuild|swift|pod|fastlane|zig',
  'gradle|mvn|ant|sbt|lein|clj|clojure|dotnet|msbuild|mix|iex|rebar3|stack|cabal|dune|dart|flutter',
  'bundle|bundler|rake|rails|rspec|rubocop|jekyll|composer|phpunit|phpstan|bats',
  'pre-commit|lefthook|husky|nix|nix-shell|nix-build|devbox|devenv|devcontainer|act|vagrant|docker-compose|podman-compose',
  'terraform|tofu|terragrunt|pulumi|cdk|serverless|ansible-playbook|foreman|overmind',
];

export const UNTRUSTED_HAZARDS = {
  'untrusted-code': {
    ...UNTRUSTED,
    reason: 'Runs code from a folder that is not trusted',
    commands: [
      ...TOOLS,
      ...GATED_SERVERS.keys(),
      'go test|run|generate|build|install|vet|tool',
      'docker|podman build|buildx|compose',
      'direnv allow|permit|grant|reload',
      'gem build',
    ],
    matches: [
      'npm test',
      'make -n',
      './x',
      'python3 src/a.py',
      'npx tsc --version',
      'rust-analyzer',
      'direnv allow',
      '. ./env.sh',
    ],
    spares: ['cat Makefile', 'git status', 'npm --version', 'yaml-language-server --stdio', 'python3 -I -c "print(1)"'],
  },
  'untrusted-git': {
    ...UNTRUSTED,
    reason: 'Lets git run programs that an untrusted folder chose',
    matches: [
      'git -c core.fsmonitor=./x status',
      'env -i git status',
      'GIT_CONFIG_COUNT=0 git status',
      'git submodule update --init',
      'git clone --recurse-submodules https://example.com/a.git',
      'tar xf a.tgz && cd a && git status',
    ],
    spares: ['git -c color.ui=never diff', 'git commit -am x', 'GIT_AUTHOR_NAME=x git commit'],
  },
} satisfies Record<string, HazardEntry>;
