#!/bin/bash -p
# Stands on PATH as bash while a call with a check runs, for an agent that takes BASH_ENV away.
own=${0%/*}:
PATH=${PATH//"$own"/}
if [ -z "${BASH_ENV-}" ]; then
  # Bash expands the value as if it stood between double quotes.
  export TORI_STARTUP=${0%/*}/startup BASH_ENV="\$TORI_STARTUP"
fi
exec -a bash /bin/bash "$@"
