#!/usr/bin/env bash
# Runs the tests on Debian's libraries, installs the packages with apt, and builds a CMake project
# that takes acebound from a git URL. Needs root on Debian 12.
set -euo pipefail

# `./dev bench` may have put a conda environment first.
plain=(env -i HOME="$HOME" LANG=C.UTF-8 PATH="${ACEBOUND_HOST_PATH:?run it with ./dev bench}" CI=true)
"${plain[@]}" ACEBOUND_ROUTE=debian ACEBOUND_BUILD=build-debian ./dev test
"${plain[@]}" ./dev package
"${plain[@]}" bash tests/package/debian.sh build-debian/packages
"${plain[@]}" bash tests/package/from_git.sh
