#!/bin/sh
self=$0
[ ! -L "$self" ] || self=$(readlink -f -- "$self")
# shellcheck source=scripts/xtask.sh
. "${self%"${self##*/}"}./xtask.sh"

# Unoptimised, as the scripts' program is, so that the two share one build.
xtask_cargo bench --quiet --locked --profile dev --bench figures -- "$@" || exit 2
