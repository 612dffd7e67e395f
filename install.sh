#!/bin/sh
# Installs a packed copy of tori, which does not need this checkout afterwards.
set -eu

usage() {
  echo "usage: ./install.sh [--prefix DIR] [--uninstall]"
  echo "Installs tori as DIR/bin/tori. DIR is ~/.local unless you name another."
}
fail() {
  echo "install.sh: $1" >&2
  exit "${2:-1}"
}

prefix=$HOME/.local
uninstall=
while [ $# -gt 0 ]; do
  case $1 in
    --prefix) [ -n "${2:-}" ] || fail "--prefix needs a folder." 2; prefix=$2; shift ;;
    --prefix=?*) prefix=${1#--prefix=} ;;
    --uninstall) uninstall=yes ;;
    -h | --help) usage; exit ;;
    *) usage >&2; exit 2 ;;
  esac
  shift
done
case $prefix in
  /*) ;;
  \~/*) prefix=$HOME/${prefix#??} ;;
  *) prefix=$PWD/$prefix ;;
esac

home=$prefix/lib/tori
link=$prefix/bin/tori
target=../lib/tori/node_modules/tori/dist/tori.cjs

if { [ -e "$link" ] || [ -L "$link" ]; } && [ "$(readlink "$link" || true)" != "$target" ]; then
  fail "$link is there already, and this script did not put it there. Move it away, or pick another folder with --prefix."
fi
if [ -e "$home" ] && [ ! -f "$home/.installed-by-tori" ]; then
  fail "$home is there already, and this script did not make it. Move it away, or pick another folder with --prefix."
fi

if [ -n "$uninstall" ]; then
  [ -e "$home" ] || [ -L "$link" ] || fail "tori is not installed in $prefix. Name the folder with --prefix."
  rm -rf "$link" "$home"
  echo "Removed $link. Your settings, sessions and snapshots are still in ~/.config/tori and ~/.local/state/tori."
  exit
fi

command -v npm >/dev/null || fail "tori needs Node 20.19 or later, with npm. Install them and try again."
mkdir -p "$prefix/bin" "$prefix/lib" || fail "Cannot write in $prefix. Pick another folder with --prefix."

# The new copy is made and tried beside the old one, so a failure leaves the old one working.
stage=$(mktemp -d "$prefix/lib/tori-new.XXXXXX")
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM
cd "$(dirname "$0")"
sh scripts/setup.sh
npm pack --ignore-scripts --loglevel=error --pack-destination "$stage" >/dev/null

mkdir "$stage/tori"
cd "$stage/tori"
echo '{ "private": true }' >package.json
touch .installed-by-tori
npm install --prefix . --no-save --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error ../tori-*.tgz >/dev/null
# npm can exit 0 and leave something that does not run.
version=$(node_modules/tori/dist/tori.cjs --version) || fail "The new copy does not start, so nothing was changed."

cd "$prefix"
[ ! -e "$home" ] || mv "$home" "$stage/old"
mv "$stage/tori" "$home"
ln -sf "$target" "$link"

echo "Installed tori $version as $link. Try: tori demo"
case :$PATH: in
  *:"$prefix/bin":*) ;;
  *) echo "That folder is not on your PATH. Add this to your shell's start-up file: export PATH=\"$prefix/bin:\$PATH\"" ;;
esac
