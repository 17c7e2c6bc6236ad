name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # The end-to-end tests that need only C, C++ and Python.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      # The bundled problems' cases must keep their bytes.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cargo run --locked -- doctor
      - run: cargo test --locked --test platforms
