# Replays each pull request with tdd. Make the `tdd` check required, and give this file a code owner.
name: tdd

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

concurrency:
  group: tdd-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tdd:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: NODE_VERSION
          package-manager-cache: false
      # TOOLCHAINS
      # From the base, so that a branch cannot change its own judge.
      - name: Install tdd
        env:
          BASE: ${{ github.base_ref || github.event.repository.default_branch }}
        run: |
          if ! git show "refs/remotes/origin/$BASE:.github/tdd-audit.tgz" > "$RUNNER_TEMP/tdd-audit.tgz"; then
            echo "::error::$BASE lacks .github/tdd-audit.tgz. Run tdd init, and commit that file to $BASE."
            exit 2
          fi
          mkdir "$RUNNER_TEMP/tdd"
          cd "$RUNNER_TEMP/tdd"
          echo '{}' > package.json
          npm install --ignore-scripts --no-audit --no-fund ../tdd-audit.tgz
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      - run: tdd audit --format html --output "$RUNNER_TEMP/tdd-report.html"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: tdd-report
          path: ${{ runner.temp }}/tdd-report.html
          if-no-files-found: ignore
