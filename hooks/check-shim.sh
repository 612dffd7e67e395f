#!/bin/bash -p
# Stands on PATH under a check's name while its call runs, for shells that read no start-up file.
# shellcheck disable=SC1091,SC2034
tori_shell=${0%/*/*}
tori_caller='sh'
own=${0%/*}:
PATH=${PATH//"$own"/}
if [ -z "${TORI_CHECK-}" ] && [ -s "$tori_shell/checks.sh" ] && . "$tori_shell/checks.sh"; then
  if IFS=' ' tori_key "${0##*/}" "$@"; then
    tori_check "${0##*/}" "$@"
    exit
  fi
fi
exec "${0##*/}" "$@"
