#!/bin/sh
# Installs the dependencies if they are missing or out of date, and builds dist/. It prints only to stderr.
set -eu
cd "$(dirname "$0")/.."
. scripts/dependencies.sh

node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2019 ? 0 : 1)' || {
  echo "tori needs Node 20.19 or later, and this is $(node --version). Install a newer Node and try again." >&2
  exit 1
}
# Nothing that tori depends on needs an install script: the native parts come prebuilt.
install_dependencies . --ignore-scripts
node_modules/.bin/tsx scripts/build.ts >&2
