name: Prepare
description: Tests and synthesizes the stacks, and then logs in to AWS.

inputs:
  role: { description: The role that reads the states and assumes the environment's role, required: true }
  region: { description: The region of the login, required: true }

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with: { node-version: 22, cache: npm }
    - uses: hashicorp/setup-terraform@v3
      with: { terraform_wrapper: false } # the wrapper would print the plan's secrets
    - run: npm ci && npm test && npm run synth
      shell: bash
    - uses: aws-actions/configure-aws-credentials@v5
      with:
        role-to-assume: ${{ inputs.role }}
        aws-region: ${{ inputs.region }}
        role-duration-seconds: 7200 # an upgrade can take over an hour
