#!/usr/bin/env bash
# Installs the committed R and Julia packages outside the checkout, as the docs say, and uses them.
# The R package finds no installed library, and so builds its bundled core, twice.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Takes a folder for the package, and the command that installs it there.
check_r() {
  mkdir "$1"
  PKG_CONFIG_PATH='' R_LIBS=$scratch/$1 "${@:2}"
  R_LIBS=$scratch/$1 Rscript -e 'library(acebound)' \
    -e 'stopifnot(file.exists(system.file("libs/libacebound.so.0", package = "acebound")))' \
    -e 'lower <- acebound(vitamin_a, survived ~ treated | assigned)$effects$lower' \
    -e 'stopifnot(abs(lower + 0.194623) < 1e-6)'
}

R CMD build "$root/bindings/r"
check_r from_tarball R CMD INSTALL acebound_*.tar.gz
check_r from_git Rscript -e \
  'remotes::install_git(commandArgs(TRUE), subdir = "bindings/r", dependencies = FALSE)' \
  "file://$root"

if type -P julia >/dev/null; then
  ACEBOUND_LIBRARY='' JULIA_LOAD_PATH=@:@stdlib julia --project=julia -e '
    using Pkg; Pkg.add(url=ARGS[1], subdir="bindings/julia")
    using ACEBound
    table = (x=[0, 0, 1, 1], y=[0, 1, 0, 1], n=[40, 10, 20, 30])
    result = acebound(table, "x -> y; x <-> y"; treatment=:x, outcome=:y, counts=:n)
    @assert only(result.effects).lower ≈ -0.3' "file://$root"
fi
echo "Each package installs and computes bounds."
