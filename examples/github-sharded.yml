name: storyshot

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  # One build, so that every shard shoots the same catalog.
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - run: npm run build-storybook
      - uses: actions/upload-artifact@v7
        with:
          name: catalog
          path: storybook-static
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      # A shard that finds a change fails, and the others must still finish.
      fail-fast: false
      matrix:
        number: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: catalog
          path: storybook-static
      # FILL IN, here and below: the repository that holds storyshot, and a tag or commit of it.
      - uses: OWNER/storyshot@REF
        with:
          shard: ${{ matrix.number }}/${{ strategy.job-total }}
          verify-only: ${{ github.event_name == 'push' }}

  # The required check. Without always() it would be skipped after a failure, which counts as a pass.
  storyshot:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/storyshot@REF
        with:
          merge: true
          comment: true
          verify-only: ${{ github.event_name == 'push' }}
      # In a re-run, an earlier attempt's artifact could stand in for a shard that broke.
      - name: Fail if a shard did
        if: needs.shard.result != 'success'
        run: exit 1
