name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # A fixed version, so that a new release's lints cannot fail old solutions.
      - run: rustup toolchain install 1.95.0 --profile minimal --component rustfmt,clippy --no-self-update
      - run: .ci/run
        env:
          RUSTUP_TOOLCHAIN: 1.95.0
