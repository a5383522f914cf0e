#!/bin/sh
scripts=${0%"${0##*/}"}.
# shellcheck source=scripts/xtask.sh
. "$scripts/xtask.sh"
xtask bench "$@"
