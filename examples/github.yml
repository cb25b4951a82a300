name: storyshot

# Add no path filters: a required check that never starts blocks the merge.
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  storyshot:
    # A fixed image, because its fonts are part of the renderer.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - run: npm run build-storybook
      # FILL IN: the repository that holds storyshot, and a tag or commit of it.
      - uses: OWNER/storyshot@REF
        with:
          # A merge queue is verify-only by itself.
          verify-only: ${{ github.event_name == 'push' }}
