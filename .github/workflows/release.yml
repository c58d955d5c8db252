# Builds a release natively on Linux, Windows and macOS when a tag such as v1.2.3 is pushed.
# This workflow has not run yet: it has only been checked with actionlint.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init --shm-size=1g
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: test "v$(scripts/version)" = "$GITHUB_REF_NAME"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev release linux-x86_64 linux-aarch64 universal
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist

  native:
    needs: linux
    strategy:
      matrix:
        include:
          - { runner: windows-latest, platform: win32-x64, triplet: x64-windows-static }
          - { runner: macos-latest, platform: darwin-arm64, triplet: arm64-osx }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      TRIPLET: ${{ matrix.triplet }}
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: linux
          path: linux
      - uses: ilammy/msvc-dev-cmd@v1
      - run: >-
          "$VCPKG_INSTALLATION_ROOT/vcpkg" install --triplet "$TRIPLET" asio cli11 fmt highway nlohmann-json robin-map
          spirv-headers spirv-tools stb tinyexr volk vulkan-headers yaml-cpp zlib
      - run: >-
          cmake --preset release -G Ninja -DSLANGLENS_TESTS=OFF -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreaded
          -DCMAKE_PREFIX_PATH="$VCPKG_INSTALLATION_ROOT/installed/$TRIPLET"
      - run: cmake --build --preset release
      - run: python3 tests/platforms/smoke.py build/release/slanglens
      - run: scripts/package "$PLATFORM" build/release linux/NOTICES.txt dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: [linux, native]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum slanglens* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
