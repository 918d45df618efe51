name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Install the packages and the official Electron
        run: |
          node scripts/setup.mjs packages
          node node_modules/electron/install.js

      - name: Run the tests
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb xauth libgtk-3-0t64 libnss3 libgbm1 libasound2t64 fonts-dejavu-core bubblewrap socat
          # Chromium's sandbox and the agents' need user namespaces.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm test
          npm run test:packaging
      # The other end-to-end tests read /proc and start Linux programs.
      - name: Run the sample and the portable tests
        if: runner.os != 'Linux'
        run: |
          npm run lint
          npm run typecheck
          npm run sample
          npm run test:node -- src/core src/renderer src/main/system/windows src/main/system/processes e2e/cli/portable

      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: ralph-studio-${{ runner.os }}
          path: |
            dist/*.dmg
            dist/*.exe
            dist/*.AppImage
            dist/*.deb
          if-no-files-found: error
