# shellcheck shell=bash disable=SC2154
# tori's pre-push and prepare-commit-msg hook.

tori_input=
[ "$tori_hook" = pre-push ] && tori_input=$(cat)
tori_ask "git-$tori_hook" "${1-}" "$tori_input"

if [ -x "$tori_next" ]; then
  set -- "$tori_next" "$@"
elif [ -n "$tori_alone" ] && [ -n "$tori_input" ] && command -v git-lfs >/dev/null &&
  [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ]; then
  # In place of the repository's hooks it must do git-lfs's part, or a push would leave the large files behind.
  set -- git lfs pre-push "$@"
else
  exit 0
fi
{ [ -z "$tori_input" ] || printf '%s\n' "$tori_input"; } | "$@"
