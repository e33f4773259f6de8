# Sourced by the packaging tests: moves to an empty folder with a consumer project and its data.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -r "$checkout/tests/package/consumer" "$outside"
cd "$outside"
unset LD_LIBRARY_PATH

graph='x [exposure]; y [outcome]; x -> y; x <-> y'
printf '%s\n' x,y 0,0 0,0 0,0 0,0 0,1 1,0 1,0 1,1 1,1 1,1 >bow.csv

# Manski's bounds for this table.
expect_bounds() {
  local printed
  printed=$("$1" bow.csv "$graph" 0 1)
  echo "$1 printed $printed"
  [[ $printed == '[-0.300, 0.700]' ]]
}

check_pkg_config() {
  # shellcheck disable=SC2046
  "${CC:-cc}" -std=c99 consumer/bounds.c -o bounds $(pkg-config --cflags --libs acebound)
  expect_bounds ./bounds
}

# Takes CMake options.
check_cmake() {
  cmake -S consumer -B consumer/build -G Ninja "$@"
  cmake --build consumer/build --parallel "$(nproc)"
  expect_bounds consumer/build/bounds
}
