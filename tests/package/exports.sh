#!/usr/bin/env bash
# The library exports exactly the committed list, which is exactly what the header declares.
# Usage: exports.sh LIBRARY
set -euo pipefail
export LC_ALL=C
checkout=$(dirname "$0")/../..

nm --dynamic --defined-only --format=just-symbols "$1" | sort | diff "$checkout/capi/exports.txt" -
grep -v '^ *\(/\)\?\*' "$checkout/include/acebound.h" | grep -o 'acebound_[a-z0-9_]*(' | tr -d '(' | sort |
  diff "$checkout/capi/exports.txt" -
[[ $(readelf --dynamic "$1") == *'soname: [libacebound.so.0]'* ]]
