#!/bin/bash -p
# relay.sh RELAY_FILE HOOK [CODE]
# Sends stdin to the running tori and prints its answer. Any failure exits with CODE: by default 2, which blocks a call.
# It runs twice for every tool call, so the usual path starts no other program. The protocol is in docs/architecture.md.

# tori_exchange RELAY_FILE HOOK COMMAND...: sends what the command prints, and leaves the answer in tori_answer.
tori_exchange() {
  local port greeting proof patience heard LC_ALL=C
  # Someone else may hold the port of a tori that died, so nothing is sent until tori has proved itself.
  read -r port greeting proof patience <"$1" && {
    echo "$greeting $2" >&3 &&
      read -r -t "$patience" heard <&3 && [ "$heard" = "$proof" ] &&
      "${@:3}" >&3 &&
      read -r -d '' -t "$patience" tori_answer <&3
  } 3<>"/dev/tcp/127.0.0.1/$port"
} 2>/dev/null

# A script that sources this file wants only the function.
if [ "${#BASH_SOURCE[@]}" -gt 1 ]; then return; fi

code=${3:-2}
fail() {
  echo "tori is not answering, so this call did not run. Stop, and tell the person to start again with tori wrap." >&4
  exit "$code"
}
exec 4>&2
trap fail HUP INT PIPE TERM

# Reading a short payload is cheaper than starting cat. An old bash reads a byte at a time, so less counts as short.
input() {
  if [ "${BASH_VERSINFO[0]}" -ge 5 ]; then IFS= read -r -N 32000 start; else IFS= read -r -d '' -n 3000 start; fi
  case $? in
    0) printf %s "$start" && command -p cat && printf '\0' ;;
    *) printf '%s\0' "$start" ;;
  esac
}

tori_exchange "$1" "$2" input || fail
case $tori_answer in
  +*) printf %s "${tori_answer#+}" || exit "$code" ;;
  *) printf '%s\n' "${tori_answer#-}" >&2; exit "$code" ;;
esac
