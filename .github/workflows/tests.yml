name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # It is also the compiler whose messages tests/ui expects.
      - name: Install the minimum Rust version
        shell: bash
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - run: cargo test --locked
      - run: cargo test -p tenure -p tenure-feature-tests -p tenure-book -p document -p lox --locked

  stable:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo test -p tenure -p tenure-examples -p tenure-book --all-features

  clippy:
    strategy:
      fail-fast: false
      # Each system compiles its own part of gc/src/platform.
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      # A newer clippy has new lints, which would fail a change that did not cause them.
      - name: Install the minimum Rust version
        shell: bash
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy
          rustup default "$version"
      - run: cargo clippy --workspace --all-targets --all-features --locked -- -D warnings

  miri:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # Objects move, so the library exposes each mapping's provenance. It keeps its side tables and its pool of blocks
      # until the process ends, and holds the blocks by address, which Miri would report as leaks.
      MIRIFLAGS: -Zmiri-permissive-provenance -Zmiri-ignore-leaks
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      - run: cargo +nightly miri test -p tenure-tests --test small --locked
