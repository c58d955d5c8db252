name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    # ./dev installs Debian 12's packages by name. Chromium needs more shared memory than a container gets by default.
    container:
      image: debian:12
      options: --init --shm-size=1g
    timeout-minutes: 90
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 3G
    steps:
      # Without git, the checkout is no repository, and the linters cannot list its files.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
