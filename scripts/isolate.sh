#!/bin/sh
# Runs a command in a network that holds only loopback. Linux only; needs root or user namespaces.
if [ "$(id -u)" = 0 ]; then flags=-n; else flags=-rn; fi
# shellcheck disable=SC2016
exec unshare "$flags" sh -c 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"' sh "$@"
