name: Platform

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: platform-${{ github.ref }} # never cancels a run, which may be in an apply

defaults:
  run:
    shell: bash # with pipefail, so that tee cannot hide a failed review

jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions: { contents: read, id-token: write }
    strategy:
      fail-fast: false
      matrix:
        environment: [dev, prod]
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: ./.github/actions/prepare
        with:
          role: ${{ vars.PLAN_ROLE_ARN }}
          region: ${{ vars.AWS_REGION }}
      - run: bash rollout.sh plan ${{ matrix.environment }} | tee "$GITHUB_STEP_SUMMARY"

  dev:
    if: github.event_name == 'push'
    environment: dev
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions: { contents: read, id-token: write }
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: ./.github/actions/prepare
        with:
          role: ${{ vars.APPLY_ROLE_ARN }}
          region: ${{ vars.AWS_REGION }}
      - run: bash rollout.sh apply dev | tee "$GITHUB_STEP_SUMMARY"

  prod:
    needs: dev
    environment: prod # give it required reviewers
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions: { contents: read, id-token: write }
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: ./.github/actions/prepare
        with:
          role: ${{ vars.APPLY_ROLE_ARN }}
          region: ${{ vars.AWS_REGION }}
      - run: bash rollout.sh apply prod | tee "$GITHUB_STEP_SUMMARY"
