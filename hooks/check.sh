# shellcheck shell=bash disable=SC2154
# Runs a check as it was written, and tells tori its exit. For bash 3.2 and later, and zsh.
# tori appends tori_key, which names the checks that it waits for, and a function for each one's program.

tori_check() {
  # Bash 3.2 would end the pattern at a slash written in it, even in quotes.
  local tori_name='' tori_exit=0 tori_path="$tori_shell/checks:"
  tori_path=${PATH//"$tori_path"/}
  if [ -n "${BASH-}" ] && [ "$1" = "${1#*/}" ] && ! PATH=$tori_path type -P "$1" >/dev/null; then
    # Left to itself, bash would blame this file.
    echo "${tori_caller-$0}: line ${BASH_LINENO[1]:-1}: $1: command not found" >&2
    return 127
  fi
  if ! IFS=' ' tori_key "$@"; then
    PATH=$tori_path command "$@" || return
    return 0
  fi
  PATH=$tori_path TORI_CHECK=1 command "$@" || tori_exit=$?
  # A FIFO is the one channel that works inside the agents' sandboxes. Opened both ways, it never blocks.
  if [ -p "$tori_shell/exits" ]; then
    { printf '%s\0' "$tori_name $tori_exit $PWD" 1<>"$tori_shell/exits"; } 2>/dev/null || :
  fi
  return "$tori_exit"
}
