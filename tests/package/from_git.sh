#!/usr/bin/env bash
# A CMake project builds the committed acebound from a local git URL, with Debian's packages.
. "$(dirname "$0")/outside.sh"

# The build type None compiles without optimising, which is quicker.
check_cmake -DCMAKE_BUILD_TYPE=None -DACEBOUND_GIT_URL="file://$checkout" \
  -DACEBOUND_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)"
