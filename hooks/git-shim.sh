# shellcheck shell=bash disable=SC2154
# The `git` on a session's PATH. It lets tori see the repository first, even one that appeared a moment ago.

# There is nothing to ask if tori has just looked at this very run.
tori_answer='' tori_judged=''
if [ -z "${GIT_DIR-}" ]; then IFS= read -r -d '' tori_judged 2>/dev/null <"$tori_folder/judged"; fi
printf -v tori_run "$tori_separator,%s" "$@"
case $tori_judged in
  *"$tori_separator<$PWD$tori_run$tori_separator>"*) ;;
  *) tori_ask git-run "$@" ;;
esac

case ${GIT_CONFIG_PARAMETERS-} in
  *"$tori_parameter"*) ;;
  *) GIT_CONFIG_PARAMETERS=${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }$tori_parameter ;;
esac
export GIT_CONFIG_PARAMETERS="$GIT_CONFIG_PARAMETERS${tori_answer:+ $tori_answer}"

# With this folder off the PATH, another wrapper named git cannot lead back here.
tori_path=:$PATH:
while case $tori_path in *":$tori_bin:"*) ;; *) false ;; esac do
  tori_path=${tori_path%%":$tori_bin:"*}:${tori_path#*":$tori_bin:"}
done
tori_path=${tori_path#:}
PATH=${tori_path%:}
exec git "$@"
