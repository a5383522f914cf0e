#!/bin/sh
self=$0
[ ! -L "$self" ] || self=$(readlink -f -- "$self")
# shellcheck source=scripts/xtask.sh
. "${self%"${self##*/}"}./xtask.sh"

if [ $# -gt 0 ]; then
    echo "Judges every sample, and runs the tests of common and of the scripts."
    printf '\nUsage: ./scripts/test.sh\n'
    case $1 in -h | --help) exit 0 ;; *) exit 2 ;; esac
fi

cd "$BOJ_ROOT"
./scripts/check.sh
# Cargo builds no problem here: that would take 8 MB each, and some are unfinished.
# Nor does it run doc comments, where any indented line would count as a test.
cargo test --quiet -p common --tests || exit 1
xtask_cargo test --quiet --locked || exit 1
for problem in $(showpieces); do
    xtask_cargo test --quiet --locked --test commands -- --ignored "showpieces::$problem" || exit 1
    ./scripts/stress.sh "$problem" --seed 1 --seconds 2
done
