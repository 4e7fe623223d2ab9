#!/usr/bin/env bash
# Each Kubernetes provider asks the AWS CLI for a token again and again, at half a second each time.
# So the real CLI's answer to the same arguments and credentials is kept for five minutes.
set -euo pipefail
[[ " $* " == *" get-token "* ]] || exec "$REAL_AWS" "$@"
key=$({ echo "$*"; env | grep -E '^(AWS_|KUBERNETES_EXEC_INFO)' | sort; cat "$HOME"/.aws/{config,credentials} "${AWS_CONFIG_FILE:-}" 2>/dev/null || true; } | cksum)
file=$(dirname "$0")/token-${key%% *}-$(($(date +%s) / 300))
if [[ ! -f $file ]]; then
  "$REAL_AWS" "$@" >"$file.$$"
  mv "$file.$$" "$file"
fi
cat "$file"
