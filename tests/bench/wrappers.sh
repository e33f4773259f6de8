#!/bin/sh
# What the R and Julia packages add to a call, against plain C calls in the same process.
set -eu
here=$(dirname "$0")/wrappers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# shellcheck disable=SC2046
"${CC:-cc}" -O2 -shared -fPIC "$here/plain.c" -o "$scratch/plain.so" \
  $(pkg-config --cflags --libs acebound)
echo "Least CPU time of a whole analysis of a binary instrument, in ms"
printf '%-6s %-8s %8s %9s %9s %8s %7s\n' from columns rows C wrapper added share
Rscript "$here/overhead.R" "$scratch/plain.so"
if command -v julia >/dev/null; then
  julia "$here/overhead.jl" "$scratch/plain.so"
fi
