# Builds the release files, and tries each on its own system. It publishes nothing: the files are
# left as an artifact of the run.
name: Release files

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the cross tools
        run: |
          sudo apt-get update
          sudo apt-get install -y gcc-aarch64-linux-gnu libc6-dev-arm64-cross g++-mingw-w64-x86-64-posix
          pip install maturin ziglang==0.17.1
          rustup target add aarch64-unknown-linux-gnu aarch64-apple-darwin x86_64-pc-windows-gnu
      - run: scripts/release
      - run: .ci/installed
      - uses: actions/upload-artifact@v4
        with:
          name: release-files
          path: dist/

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: release-files
          path: dist
      - run: pip install --no-index --find-links dist cp-judge
      - run: judge doctor
