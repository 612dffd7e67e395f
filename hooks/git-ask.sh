# shellcheck shell=bash disable=SC2154
# Sourced after relay.sh by the scripts that lib/git/session-files.ts writes, which set the tori_ variables.

tori_request() {
  local text
  printf -v text "$tori_separator%s" "$PWD" "${GIT_DIR-}" "${GIT_INDEX_FILE-}" "${GIT_CONFIG_PARAMETERS-}" "$@"
  printf '%s\0' "$text"
}

# tori_ask HOOK ARGUMENT...: exits if the session refuses, and else leaves the settings that it adds in tori_answer.
tori_ask() {
  local hook=$1
  shift
  if ! tori_exchange "$tori_relay_file" "$hook" tori_request "$@"; then
    # Inside a sandbox with no network the overrides still hold, so only a push or a commit needs an answer.
    case "$hook $* " in
      git-pre* | *' push '* | *' send-pack '* | *' commit '*)
        tori_answer=+$(tori_request "$@" | NODE_OPTIONS='' "$tori_node" "$tori_offline" "$tori_folder" "$tori_project" "$hook") ;;
      *) tori_answer=+go: ;;
    esac
  fi
  case $tori_answer in
    +go:*) tori_answer=${tori_answer#+go:} ;;
    +done:*) printf '%s\n' "${tori_answer#+done:}" >&2; exit 0 ;;
    *) printf 'tori: %s\n' "${tori_answer#+no:}" >&2; exit 1 ;;
  esac
}
