# shellcheck shell=sh disable=SC1090,SC1091,SC2034,SC2154
# Read by an autoconf script under the shell watch, before it writes the paths of sed, mkdir and others into its Makefiles.
# Those must not be shims, which go with the run. tori sets $tori_shell and the person's own $tori_sites above this text.
if [ -n "${BASH-}" ] && [ -z "${TORI_CALL-}" ] && [ -f "$tori_shell/ask.sh" ]; then
  # Autoconf has unset BASH_ENV. Asking here lays what it writes on its call.
  . "$tori_shell/ask.sh"
  tori_asker=shell
  tori_ask_start "$BASH"
fi
case $PATH in *"$tori_shell/all:"*) PATH=${PATH%%"$tori_shell/all:"*}$tori_shell/few:${PATH#*"$tori_shell/all:"} ;; esac

tori_prefix=$prefix
if [ "$prefix" = NONE ]; then tori_prefix=$ac_default_prefix; fi
for tori_site in ${tori_sites:-"$tori_prefix/share/config.site" "$tori_prefix/etc/config.site"}; do
  if [ -r "$tori_site" ]; then . "$tori_site"; fi
done
