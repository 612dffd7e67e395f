#!/bin/bash -p
# Stands on PATH under a program's name, for an agent without hooks. It asks tori, then becomes the real program.
# shellcheck disable=SC1091,SC2034
tori_shell=${0%/*/*}
tori_asker=shim
name=${0##*/}

# Sets $real to the first such program on PATH that comes after the folder $1, or after none.
find_real() {
  local rest=$PATH: folder
  [ -z "$1" ] || { rest=:$rest && rest=${rest#*":$1:"}; }
  while [ -n "$rest" ]; do
    folder=${rest%%:*} rest=${rest#*:} real=${folder:-.}/$name
    case $folder in "$tori_shell"/all | "$tori_shell"/few) continue ;; esac
    [ -f "$real" ] && [ -x "$real" ] && return
  done
  return 1
}

# Another wrapper of this name may have searched PATH and found this shim again. Going on from there ends the loop.
words="$*" after=''
case ${TORI_SHIM-} in
  "$$ $name "* | *" $name $# ${#words} "*) after=${TORI_SHIM#* * * * } after=${after%/*} ;;
esac
find_real "$after" || find_real '' || { echo "$name: command not found" >&2 && exit 127; }

if [ -f "$tori_shell/ask.sh" ]; then
  . "$tori_shell/ask.sh"
  tori_ask_start "$real" "$@"
  # The answer may have put a check's shim in place.
  find_real "$after" || find_real ''
fi
export TORI_SHIM="$$ $name $# ${#words} $real"
# Python finds its home through its name, which must not lead back to this shim.
case $name in python* | pypy*) exec "$real" "$@" ;; *) exec -a "$name" "$real" "$@" ;; esac
