name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true
jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # The oldest Rust that Preheat supports, and the Debian whose clang-format the C follows.
      image: rust:1.95-bookworm
      # Some tests mount file systems, and detached processes need an init that collects them.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
        with:
          # A test has Cargo install from this clone, which it cannot do from a shallow one.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
