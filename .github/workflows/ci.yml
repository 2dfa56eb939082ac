name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-build:
    runs-on: ubuntu-latest
    # As root on Debian, the tests install their own browsers and TeX.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Add the newest Python, on which the wheel is tested too
        run: |
          python3 -m pip install uv
          uv python install
          echo "$HOME/.local/bin" >> "$GITHUB_PATH"
      - run: .ci/run
      - name: Build the page and the wheel
        run: |
          python3 build.py --no-open
          python3 -m pip wheel --no-deps --wheel-dir dist .
          python3 -m zipfile --list dist/*.whl | grep sepset_editor/sepset.html
      - uses: actions/upload-artifact@v4
        with:
          name: sepset
          path: dist/
