# shellcheck shell=sh
# Sourced by the commands, which first set the variable "self" to their own real path.
set -eu
: "${self:?}"

# Git Bash, MSYS2 and Cygwin.
case $(uname -s) in MINGW* | MSYS* | CYGWIN*)
    echo "error: on Windows, the scripts need WSL 2. Without it, you can still run a solution: cargo run -p boj1000" >&2
    exit 2
    ;;
esac

if ! command -v cargo >/dev/null; then
    echo "error: Rust is not installed, or not on PATH. Install it from https://rustup.rs" >&2
    exit 2
fi

BOJ_ROOT=$(CDPATH='' cd -P -- "${self%"${self##*/}"}.." && pwd -P)
export BOJ_ROOT

# Runs a Cargo subcommand on the scripts' own workspace.
xtask_cargo() (
    cd "$BOJ_ROOT/scripts/xtask"
    # RUSTC chooses the compiler for submissions only.
    unset RUSTC CARGO_BUILD_TARGET
    # Where expect-test rewrites snapshots. It would take the outer workspace.
    export CARGO_WORKSPACE_DIR="$PWD"
    CARGO_TARGET_DIR=$BOJ_ROOT/target/xtask cargo "$@"
)

# Runs the scripts' program. Cargo is asked only after a change, as it takes longer than a cached check.
xtask() {
    built=$BOJ_ROOT/target/xtask/built
    program=$BOJ_ROOT/target/xtask/debug/xtask
    sources=$BOJ_ROOT/scripts/xtask
    if [ ! -x "$program" ] || [ ! -e "$built" ] ||
        [ -n "$(find "$sources/src" "$sources/syntax" "$sources/text" "$sources/Cargo.toml" "$sources/Cargo.lock" -newer "$built")" ]; then
        echo "building the scripts. The first time, this takes 10 to 20 s" >&2
        # Stamped before the build, so that an edit during it is seen next time.
        mkdir -p "${built%/*}" && touch "$built.$$" || exit 2
        xtask_cargo build --locked --quiet >&2 </dev/null || exit 2
        mv -f "$built.$$" "$built"
    fi
    exec "$program" "$@"
}

# The problems that came with the workspace, unless they have been deleted.
showpieces() {
    for problem in boj9328 boj1194; do
        [ ! -e "$BOJ_ROOT/$problem/stress/mistakes.toml" ] || echo "$problem"
    done
}
