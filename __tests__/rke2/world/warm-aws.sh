#!/bin/bash
# Hands one call of the AWS CLI to warm-cli.py.
folder=$RKE2_BOOTSTRAP_ROOT/calls/$$
mkdir -p "$folder"
env -0 >"$folder/environment"
printf '%s\0' "$@" >"$folder/arguments"
status=$("$REAL_CURL" -fsS --noproxy '*' --data-raw "$folder" "$WARM_CLI") || exit 125
cat "$folder/stdout"
cat "$folder/stderr" >&2
rm -r "$folder"
exit "$status"
