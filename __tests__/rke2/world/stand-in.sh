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
reply=$(printf '%s\0' "$name" "$@" | "$REAL_CURL" -fsS --noproxy '*' --data-binary @- "$WORLD/command") || exit 125
printf %s "${reply:1}"
exit "${reply:0:1}"
