#!/bin/bash
# Fuzzes the parsers with libFuzzer under the address and undefined-behaviour sanitizers.
# Usage: tests/bench/fuzz.sh [SECONDS [graph|assumption|csv]...]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(graph assumption csv)
clang=$(command -v clang-22 || command -v clang)
flags=(--driver-mode=g++ -std=c++23 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -Isrc -Itests
  "-fsanitize=address,undefined" -fno-sanitize-recover=all)
if [ -n "${CONDA_PREFIX:-}" ]; then
  flags+=(-isystem "$CONDA_PREFIX/include" "-Wl,-rpath,$CONDA_PREFIX/lib" -Qunused-arguments)
fi
out=build/fuzz
mkdir -p $out

objects=()
for source in src/support/{files,scanner,text}.cpp src/data/*.cpp \
  src/graph/{attributes,diagram,graph,parser,projection}.cpp \
  src/problem/{assumptions,binding,build_problem,build_query,condition,problem,statement}.cpp; do
  objects+=("$out/${source//\//_}.o")
  ${CMAKE_CXX_COMPILER_LAUNCHER:-} "$clang" "${flags[@]}" -fsanitize=fuzzer-no-link \
    -c "$source" -o "${objects[-1]}"
done

for target in "${targets[@]}"; do
  "$clang" "${flags[@]}" -fsanitize=fuzzer "tests/bench/fuzz/$target.cpp" "${objects[@]}" \
    -o "$out/$target"
  corpus=$out/$target-corpus
  mkdir -p "$corpus"
  count=0
  while IFS= read -r seed; do
    printf '%b' "$seed" >"$corpus/seed-$((count += 1))"
  done <"tests/bench/fuzz/$target.seeds"
  "$out/$target" -max_total_time="$seconds" -timeout=60 -max_len=2048 -print_final_stats=1 \
    -artifact_prefix="$out/$target-" "$corpus"
done
