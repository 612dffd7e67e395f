# shellcheck shell=bash disable=SC2154
# tori_ask_start FILE ARG...: asks tori whether this process may run that program, and exits if not.
# For bash 3.2 and later, and zsh. tori sets $tori_relay above this text.

tori_ask_start() {
  local IFS=$'\037' answer all="$tori_shell/all:"
  answer=$(printf %s "${#}${IFS}${$}${IFS}${PWD}${IFS}${TORI_CALL-}${IFS}${*}" |
    /bin/bash -p "$tori_relay" "$tori_shell/relay" "$tori_asker") || exit 126
  case $answer in
    chain) ;;
    child\ *)
      # What a command starts meets only the few shims that still matter.
      answer=${answer#child }
      export TORI_CALL=${answer%% *}
      case $PATH in *"$all"*) PATH=${PATH%%"$all"*}$tori_shell/few:${PATH#*"$all"} ;; esac
      # zsh has no such descriptors to give.
      if [ -n "${BASH-}" ] && [ -f "${answer#* }" ]; then eval 'exec 249<"${answer#* }"'; fi
      ;;
    *)
      printf '%s\n' "${answer#refused }" >&2
      exit 126
      ;;
  esac
}
