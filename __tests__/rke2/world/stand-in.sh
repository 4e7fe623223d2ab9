#!/bin/bash
# Takes the place of the program that it is named after, and lets the test's world answer for it.
name=${0##*/}
if [[ $name == curl ]]; then
  # The real curl, with every address but the metadata stand-in's led to the world.
  arguments=()
  for argument; do
    [[ $argument != *://* || $argument == "$WORLD"/* ]] || argument=$WORLD/web/${argument#*://}
    arguments+=("$argument")
  done
  exec "$REAL_CURL" --noproxy '*' "${arguments[@]}"
fi
if [[ $name == kubectl && $* != */readyz ]]; then
  # The real kubectl, led to the API of the host that it names.
  host=127.0.0.1 arguments=()
  while (($#)); do
    case $1 in
    --kubeconfig) [[ -f $2 ]] || exit 1 && shift ;;
    --server) host=${2#https://} host=${host%:6443} && shift ;;
    # On a busy machine the stand-ins take longer than a real cluster.
    --request-timeout) shift ;;
    *) arguments+=("$1") ;;
    esac
    shift
  done
  exec "$REAL_KUBECTL" --server "$WORLD/api/$host" "${arguments[@]}"
fi
reply=$(printf '%s\0' "$name" "$@" | "$REAL_CURL" -fsS --noproxy '*' -H "rke2-token: ${RKE2_TOKEN:-}" --data-binary @- "$WORLD/command") || exit 125
printf %s "${reply:1}"
exit "${reply:0:1}"
