# A sample for a repository with this workspace at its root.
name: deploy
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  # Pull requests run code that nobody has reviewed, so they never see the signing key.
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npx surety check --format github

  release:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - uses: actions/cache@v4
        with:
          path: .turbo/cache
          key: turbo-${{ github.sha }}
          restore-keys: turbo-
      - run: npx turbo run build
        env:
          SURETY_SIGNING_KEY: ${{ secrets.SURETY_SIGNING_KEY }}
      - run: npx surety verify packages/app/dist --policy policy.json
        env:
          SURETY_PUBLIC_KEYS: ${{ vars.SURETY_PUBLIC_KEYS }}
