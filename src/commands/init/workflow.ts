/** The GitHub Actions workflow that synthesizes and plans a stack for each pull request, and checks the plan. */
export function planWorkflow(stack: string): string {
  return `name: Plan

on: pull_request

permissions:
  contents: read
  id-token: write # to assume the AWS role
  pull-requests: write # to post the review

concurrency:
  group: plan-\${{ github.ref }}
  cancel-in-progress: true

env:
  STACK_DIR: cdktf.out/stacks/${stack}

defaults:
  run:
    shell: bash # with pipefail, so that tee cannot hide a failed review

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper would print the plan's secrets
      - run: npm ci
      - run: npm test

      - name: Synth
        run: |
          npx --no -- cdktf synth
          if jq -e .terraform.backend.local "$STACK_DIR/cdk.tf.json" > /dev/null; then
            echo "::error::The state is local, so this plan would not see the cluster. Set a backend in main.ts."
            exit 1
          fi

      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: \${{ vars.PLAN_ROLE_ARN }}
          aws-region: \${{ vars.AWS_REGION }}

      - name: Plan
        working-directory: \${{ env.STACK_DIR }}
        run: |
          terraform init -input=false
          terraform plan -input=false -lock=false -out="$RUNNER_TEMP/tfplan"
          terraform show -json "$RUNNER_TEMP/tfplan" > "$RUNNER_TEMP/plan.json"

      - name: Review
        id: review
        run: |
          touch review.allow
          npx --no -- cdktf-aws-clusters review "$RUNNER_TEMP/plan.json" --allow-file review.allow --markdown |
            tee "$RUNNER_TEMP/review.md" "$GITHUB_STEP_SUMMARY"

      - name: Preflight
        if: \${{ !cancelled() && steps.review.outcome != 'skipped' }}
        run: |
          echo >> "$RUNNER_TEMP/review.md"
          touch preflight.allow
          npx --no -- cdktf-aws-clusters preflight "$RUNNER_TEMP/plan.json" --allow-file preflight.allow --markdown |
            tee -a "$RUNNER_TEMP/review.md" "$GITHUB_STEP_SUMMARY"

      - name: Comment
        if: \${{ !cancelled() && steps.review.outcome != 'skipped' }}
        env:
          GH_TOKEN: \${{ github.token }}
          PULL_REQUEST: \${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file "$RUNNER_TEMP/review.md" --edit-last --create-if-none
`;
}
