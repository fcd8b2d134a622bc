# Builds every package, tries each on its own system, and publishes them if asked to.
name: Release

on:
  workflow_dispatch:
    inputs:
      publish:
        description: Publish to PyPI and npm
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Get Rust and every target
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
          rustup target add aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnu
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the wheel, and run a hook
        run: |
          python -m pip install --no-index --find-links dist dsh-plugin-te
          te install
          te doctor
          dsh-plugin-te uninstall --purge --yes
      - name: Run the npm package
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          npm install --global --prefix npm ./dist/standalone/*-"$PLATFORM".tgz
          PATH=$PWD/npm/bin:$PWD/npm:$PATH te why

  publish:
    if: inputs.publish
    needs: try
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Publish to npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        # The binaries go first, since the plugin names them. What an earlier run published is passed over.
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./dist/dsh-plugin-te-[dlw]*.tgz ./dist/dsh-plugin-te-[0-9]*.tgz; do
            package=$(tar -xzOf "$tarball" package/package.json | jq -r '.name + "@" + .version')
            npm view "$package" version >/dev/null 2>&1 || npm publish "$tarball"
          done
      - run: mkdir wheels && mv dist/*.whl wheels
      - name: Publish to PyPI
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true
