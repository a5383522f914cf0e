#!/bin/sh
scripts=$(dirname -- "$0")
# shellcheck source=scripts/xtask.sh
. "$scripts/xtask.sh"
xtask stress "$@"
