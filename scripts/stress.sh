#!/bin/sh
self=$0
[ ! -L "$self" ] || self=$(readlink -f -- "$self")
# shellcheck source=scripts/xtask.sh
. "${self%"${self##*/}"}./xtask.sh"
xtask stress "$@"
