#!/bin/sh
# npm test: sets up, installs a packed tori into a temp folder, and tests that copy. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/.."
. scripts/dependencies.sh

prefix=$(mktemp -d "${TMPDIR:-/tmp}/tori-installed.XXXXXX")
trap 'rm -rf "$prefix"' EXIT
chmod 755 "$prefix" # Some tests run it as another user.
./install.sh --prefix "$prefix" >/dev/null 2>"$prefix/log" || { cat "$prefix/log" >&2; exit 1; }
export TORI_UNDER_TEST="$prefix/bin/tori"

status=0
node_modules/.bin/vitest run --project local --passWithNoTests="$([ $# -gt 0 ] && echo true || echo false)" "$@" || status=1

if scripts/isolate.sh true 2>/dev/null; then
  install_dependencies test/real/agents
  scripts/isolate.sh node_modules/.bin/vitest run --project real --passWithNoTests="$([ $# -gt 0 ] && echo true || echo false)" "$@" || status=1
else
  echo "SKIPPED: every test with a real agent. They need a loopback-only network: Linux, with unshare and ip." >&2
  [ -z "${CI:-}" ] || [ "$(uname)" != Linux ] || status=1
fi
exit $status
