#!/bin/bash -p
# relay.sh RELAY_FILE HOOK [CODE]
# Sends stdin to the running tori and prints its answer. Any failure exits with CODE: by default 2, which blocks a call.
# It runs twice for every tool call, so the usual path starts no other program. The protocol is in docs/architecture.md.

code=${3:-2}
fail() {
  echo "tori is not answering, so this call did not run. Stop, and tell the person to start again with tori wrap." >&2
  exit "$code"
}
trap fail HUP INT PIPE TERM
LC_ALL=C

{ read -r port greeting proof patience <"$1" && exec 3<>"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null || fail
echo "$greeting $2" >&3

# Reading a short payload is cheaper than starting cat. An old bash reads a byte at a time, so less counts as short.
if [ "${BASH_VERSINFO[0]}" -ge 5 ]; then IFS= read -r -N 32000 start; else IFS= read -r -d '' -n 3000 start; fi
long=$?

# Someone else may hold the port of a tori that died, so nothing is sent until tori has proved itself.
{ read -r -t "$patience" heard <&3 && [ "$heard" = "$proof" ]; } || fail
if [ "$long" = 0 ]; then
  { printf %s "$start" && command -p cat && printf '\0'; } >&3 || fail
else
  printf '%s\0' "$start" >&3 || fail
fi

read -r -d '' -t "$patience" answer <&3 || fail
case $answer in
  +*) printf %s "${answer#+}" || exit "$code" ;;
  *) printf '%s\n' "${answer#-}" >&2; exit "$code" ;;
esac
