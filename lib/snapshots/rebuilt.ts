// The names of folders that a build makes again, which no snapshot stores.

/** Nobody keeps work in these, so it is enough that git does not track them. */
export const ALWAYS_REBUILT = new Set(
  `node_modules bower_components __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .next .nuxt
   .svelte-kit .turbo .parcel-cache .pnpm-store .dart_tool .stack-work .zig-cache dist-newstyle`.split(/\s+/),
);
/** These could be anything, so they must also be ignored. */
const REBUILT_IF_IGNORED = new Set(
  `dist build target venv coverage htmlcov .cache .gradle .build _build .output .angular .vite .nyc_output
   obj Pods DerivedData zig-out elm-stuff storybook-static`.split(/\s+/),
);

export function isRebuiltName(name: string): boolean {
  return ALWAYS_REBUILT.has(name) || REBUILT_IF_IGNORED.has(name);
}
