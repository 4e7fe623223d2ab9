#!/usr/bin/env bash
# Plans and reviews the synthesized stacks of one environment in order. With "apply", it applies each plan that passes.
set -euo pipefail
if [[ $# -ne 2 || ! $1 =~ ^(plan|apply)$ ]]; then
  echo "Usage: bash rollout.sh plan|apply ENVIRONMENT" >&2
  exit 2
fi
action=$1
plans=$(mktemp -d) # Plans hold secrets.
trap 'rm -rf "$plans"' EXIT
lock=true
if [[ $action == plan ]]; then
  export TF_VAR_role=platform-plan
  lock=false
fi

for layer in network cluster addons; do
  stack=cdktf.out/stacks/$2-$layer
  if [[ -n ${GITHUB_ACTIONS:-} ]] && jq -e .terraform.backend.local "$stack/cdk.tf.json" > /dev/null; then
    echo "The state is local, so this run would not see what is deployed. Set stateBucket in settings.ts." >&2
    exit 1
  fi
  terraform -chdir="$stack" init -input=false >&2
  terraform -chdir="$stack" plan -input=false -lock="$lock" -out="$plans/plan" >&2
  terraform -chdir="$stack" show -json "$plans/plan" > "$plans/plan.json"
  printf '\n# %s\n\n' "$2-$layer"
  npx --no -- cdktf-aws-clusters review "$plans/plan.json" --allow-file allowed-losses.txt --markdown
  if [[ $action == apply ]]; then
    terraform -chdir="$stack" apply -input=false "$plans/plan" >&2
  elif [[ $layer != addons ]] && jq -e '[.output_changes[]?.actions] | any(. == ["create"])' "$plans/plan.json" > /dev/null; then
    printf '\nThe later stacks read new outputs of this one, so they are planned and reviewed after its apply.\n'
    break
  fi
done
