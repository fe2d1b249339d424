name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            netloupe: dist/linux-unpacked/bin/netloupe
          - os: macos-latest
            netloupe: dist/mac-arm64/Netloupe.app/Contents/Resources/bin/netloupe
          - os: windows-latest
            netloupe: dist/win-unpacked/bin/netloupe.cmd
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm

      # The scripts install these themselves only as root.
      - name: Set up a desktop
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            libgtk-3-0t64 libnss3 libasound2t64 libgbm1 xvfb xauth \
            xdg-utils shared-mime-info desktop-file-utils xdotool libglib2.0-bin
          # Chromium's sandbox needs user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm run build
      - name: Lint and check types
        if: runner.os == 'Linux'
        run: npm run lint && npm run typecheck
      - run: npm test
      - name: Test the packaged app, and each way of installing
        if: runner.os == 'Linux'
        run: npm run test:packaged && npm run test:install

      - name: Build the installers
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Build the deb and the AppImage
        if: runner.os == 'Linux'
        run:
          npm run package -- --linux
          "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Try the packaged command line
        run: ${{ matrix.netloupe }} summary resources/samples/bert-1k.onnx
      - name: Try the deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y -qq ./dist/*.deb
          netloupe summary resources/samples/bert-1k.onnx

      - uses: actions/upload-artifact@v4
        with:
          name: netloupe-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.tar.gz
            dist/*.deb
            dist/*.AppImage
            dist/*.dmg
            dist/*.exe
