#!/usr/bin/env bash
# A CMake project builds the committed acebound from a local git URL, with Debian's packages.
. "$(dirname "$0")/outside.sh"

check_cmake -DACEBOUND_GIT_URL="file://$checkout" \
  -DACEBOUND_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)"
