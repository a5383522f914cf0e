#!/bin/sh
scripts=${0%"${0##*/}"}.
# shellcheck source=scripts/xtask.sh
. "$scripts/xtask.sh"

if [ $# -gt 0 ]; then
    echo "Runs the tests of both workspaces, every sample and a short stress run"
    printf '\nUsage: ./scripts/test.sh\n'
    case $1 in -h | --help) exit 0 ;; *) exit 2 ;; esac
fi

cd "$BOJ_ROOT"
./scripts/check.sh
cargo test --quiet --workspace || exit 1
xtask_cargo test --quiet --locked || exit 1
./scripts/stress.sh boj9328 --seed 1 --seconds 2
./scripts/stress.sh boj1194 --seed 1 --seconds 2
