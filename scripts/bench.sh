#!/bin/sh
# npm run bench [NAME...]: runs bench/NAME.bench.ts, or all of them, in a loopback-only network.
set -eu
cd "$(dirname "$0")/.."
. scripts/dependencies.sh
sh scripts/setup.sh
install_dependencies test/real/agents

if [ $# -eq 0 ]; then
  for file in bench/*.bench.ts; do set -- "$@" "$(basename "$file" .bench.ts)"; done
fi
for name in "$@"; do
  printf '\n## %s\n\n| Measure | tori | Compared with | Ratio | Target |\n|---|---|---|---|---|\n' "$name"
  scripts/isolate.sh node_modules/.bin/tsx "bench/$name.bench.ts"
done
