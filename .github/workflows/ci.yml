name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  no-gpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    # The toolchains are Debian's, and the newer ones run in a mount namespace.
    container:
      image: rust:1-bookworm
      options: --privileged
    defaults:
      run:
        shell: bash
    env:
      ROCPRIM_CI_CACHE: /var/cache/rocprim-ci
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for the commit in ci/checks/released
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: /var/cache/rocprim-ci/objects
          key: objects-${{ hashFiles('shim/**', 'tools/emulator/**') }}
          restore-keys: objects-
      - run: rustup component add clippy rustfmt && git config --global safe.directory "$PWD"
      - if: github.event_name == 'push' || github.event_name == 'pull_request'
        run: .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: ci/matrix

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ci/image/run

  # Set the repository variable AMD_BASE_IMAGE once a runner with a card has the label `amd-gpu`. Pull requests
  # never run there, since they would run strangers' code on that machine.
  amd-card:
    if: vars.AMD_BASE_IMAGE != '' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, amd-gpu]
    timeout-minutes: 90
    env:
      BASE: ${{ vars.AMD_BASE_IMAGE }}
    steps:
      - uses: actions/checkout@v4
      - run: test -e /dev/kfd && test -e /dev/dri
      - run: ci/image/run sh -c 'ci/suite && cargo run --release --features rocm --example doctor'
