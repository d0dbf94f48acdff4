name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the client and the bundle tool
        if: runner.os != 'Windows'
        run: npm install --global @anthropic-ai/claude-code@2.1.358 @anthropic-ai/mcpb@2.1.2
      # With CI set, a test fails instead of skipping when its real component is absent.
      - run: env -u CI python scripts/run.py test

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel, and from it the bundle
        run: |
          python -m pip install uv
          uv build
          uv tool install --constraints constraints.txt dist/*.whl
          readback="$(uv tool dir --bin)/readback"
          test "$("$readback" --version)" = "readback ${GITHUB_REF_NAME#v}"
          "$readback" export-mcpb dist/
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
