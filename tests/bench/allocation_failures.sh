#!/usr/bin/env bash
# Fails far more of each route's allocations than the test suite has time for.
set -euo pipefail
build=${ACEBOUND_BUILD:-build}
cmake --build "$build" --target capi_allocation
ACEBOUND_FAILURES=2000 "$build/bin/capi_allocation"
