# shellcheck shell=bash disable=SC1091,SC2034,SC2154
# Read by every bash and zsh under tori, with $tori_shell set to this run's folder. The usual path only tests.

# A login shell has just reset or reordered PATH.
if [ -n "${BASH-}" ] && shopt -q login_shell; then PATH=${tori_shell%/*}/git/bin:$tori_shell/checks:$PATH; fi

# For an agent without hooks, where the exec watch is not on: ask before the command runs.
if [ -z "${TORI_CALL-}" ] && [ -f "$tori_shell/ask.sh" ]; then
  . "$tori_shell/ask.sh"
  tori_asker=shell tori_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
  tori_ask_start "${BASH-${ZSH_ARGZERO-zsh}}" ${tori_line:+-c} ${tori_line:+"$tori_line"} 2>&9
elif [ -n "${BASH-}" ] && [ -n "${TORI_CALL-}" ]; then
  # A script may outlive tori, and the shims that it remembers.
  shopt -s checkhash
fi

# While a call with a check runs: note the check's own exit.
if [ -s "$tori_shell/checks.sh" ] && [ -z "${TORI_CHECK-}" ]; then . "$tori_shell/checks.sh"; fi
