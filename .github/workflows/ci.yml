name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    name: ${{ matrix.env }} on ${{ matrix.python }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        env: [lint, type, tests, claims, lowest]
        python: ["3.11"]
        include:
          - { env: tests, python: "3.13" }
          - { env: wheel, python: "3.13" }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install the browser and R
        if: matrix.env == 'tests'
        run: .ci/system-packages
      - run: pip install tox
      - run: tox -e ${{ matrix.env }}
      - name: Publish the report
        if: ${{ !cancelled() && matrix.env == 'claims' }}
        run: cat reports/latest/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && matrix.env == 'claims' }}
        with:
          name: report
          path: reports/latest
