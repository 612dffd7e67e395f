# shellcheck shell=sh disable=SC2154
# tori's pre-push and prepare-commit-msg hook. Its stdin is left for the hook that comes next.

tori_ask "git-$tori_hook" "$@"

[ -x "$tori_next" ] && exec "$tori_next" "$@"

# In place of the repository's hooks it must do git-lfs's part, or a push would leave the large files behind.
if [ -n "$tori_alone" ] && [ "$tori_hook" = pre-push ] && command -v git-lfs >/dev/null; then
  [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && exec git lfs pre-push "$@"
fi
exit 0
