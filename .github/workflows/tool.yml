# Tests and lints the code that ships, when that changes.
name: Tool

on:
  push:
    paths:
      - .ci/**
      - .github/workflows/tool.yml
      - scripts/*.sh
      - scripts/xtask/**
      - common/src/printer/**
      - common/src/random/**
      - common/src/scanner/**
      - common/src/buffered.rs
      - common/src/debug.rs
      - common/src/hook.rs
      - common/src/output.rs
      - common/src/simd.rs
      - common/src/stack.rs
  pull_request:
    paths:
      - .ci/**
      - .github/workflows/tool.yml
      - scripts/*.sh
      - scripts/xtask/**
      - common/src/printer/**
      - common/src/random/**
      - common/src/scanner/**
      - common/src/buffered.rs
      - common/src/debug.rs
      - common/src/hook.rs
      - common/src/output.rs
      - common/src/simd.rs
      - common/src/stack.rs

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: recursive
      # A fixed version, so that a new release's lints cannot fail it.
      - run: rustup toolchain install 1.95.0 --profile minimal --component rustfmt,clippy --no-self-update
      # The full-disk test mounts a small file system in a namespace of its own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          RUSTUP_TOOLCHAIN: 1.95.0
