# shellcheck shell=bash disable=SC1090,SC2154
# tori_ask_start FILE ARG...: asks tori whether this process may run that program, and exits if not.
# For bash 3.2 and later, and zsh. tori sets $tori_relay above this text.

tori_send() { sent=1 && printf '%s\0' "$request"; }

tori_ask_start() {
  local IFS=$'\037' request answer sent='' tori_answer='' all="$tori_shell/all:"
  request=${#}${IFS}${$}${IFS}${PWD}${IFS}${TORI_CALL-}${IFS}${*}
  IFS=' '
  # Bash asks with no other process. For zsh, and to say what has failed, the relay runs by itself.
  if [ -n "${BASH-}" ] && . "$tori_relay" && tori_exchange "$tori_shell/relay" "$tori_asker" tori_send; then
    answer=${tori_answer#[+-]}
  elif [ -z "$sent" ] && [ ! -f "$tori_shell/ask.sh" ]; then
    # tori has just exited, and gates nothing from then on.
    return 0
  else
    answer=$(printf %s "$request" | /bin/bash -p "$tori_relay" "$tori_shell/relay" "$tori_asker") || exit 126
  fi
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
