#!/bin/sh
# npm start: sets up, then runs tori in the folder where npm was called. With no arguments, it runs the demo.
set -eu
top=$(cd "$(dirname "$0")/.." && pwd)
sh "$top/scripts/setup.sh"
cd "${INIT_CWD:-.}"
[ $# -gt 0 ] || set -- demo
exec node "$top/dist/tori.cjs" "$@"
