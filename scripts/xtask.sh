# shellcheck shell=sh
# Sourced by the commands, which first set the variable "scripts" to this folder.
set -eu

BOJ_ROOT=$(CDPATH='' cd -- "${scripts:?}/.." && pwd -P)
export BOJ_ROOT

if ! command -v cargo >/dev/null; then
    echo "error: Rust is not installed, or not on PATH. Install it from https://rustup.rs" >&2
    exit 2
fi

# Runs a Cargo subcommand on the scripts' own workspace.
xtask_cargo() (
    cd "$BOJ_ROOT/scripts/xtask"
    # RUSTC chooses the compiler for submissions only.
    unset RUSTC CARGO_BUILD_TARGET
    CARGO_TARGET_DIR=$BOJ_ROOT/target/xtask cargo "$@"
)

# Runs the scripts' program. Cargo is asked only after a change, as it takes longer than a cached check.
xtask() {
    built=$BOJ_ROOT/target/xtask/built
    program=$BOJ_ROOT/target/xtask/debug/xtask
    sources=$BOJ_ROOT/scripts/xtask
    if [ ! -x "$program" ] || [ ! -e "$built" ] ||
        [ -n "$(find "$sources/src" "$sources/text" "$sources/Cargo.toml" "$sources/Cargo.lock" -newer "$built")" ]; then
        echo "building the scripts' program; the first time, this takes up to half a minute" >&2
        # Stamped before the build, so that an edit during it is seen next time.
        mkdir -p "${built%/*}" && touch "$built.$$"
        xtask_cargo build --locked --quiet >&2 </dev/null || exit 2
        mv -f "$built.$$" "$built"
    fi
    exec "$program" "$@"
}
