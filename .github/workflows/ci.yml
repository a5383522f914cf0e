# Judges the solutions. It checks no one's style.
name: Samples

on: [push, pull_request]

permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: recursive
      - name: Install the current compiler and the oldest
        run: |
          oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install stable "$oldest" --profile minimal --no-self-update
          rustup default stable
          echo "OLDEST_RUSTC=$(rustup which --toolchain "$oldest" rustc)" >>"$GITHUB_ENV"
      - name: Samples, on the current compiler
        run: ./scripts/check.sh
      - name: Samples, on the oldest compiler
        run: RUSTC=$OLDEST_RUSTC ./scripts/check.sh
      - name: The tests of common
        run: cargo test -p common --tests
