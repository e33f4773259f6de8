#!/usr/bin/env bash
# Runs input_cases.txt through the command, then input past each limit under ulimit.
# Usage: input_test.sh COMMAND [--no-ulimit]
set -uo pipefail
export LC_ALL=C
acebound=$(realpath "$1")
cases=$(realpath "$(dirname "$0")/../input_cases.txt")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
ran=0
failed=0

fail() {
  ((++failed))
  echo "FAILED: $name: $1"
  head -c 2000 out
}

field() { grep -oE "\"$1\": *[^,}]+" out | head -n 1 | sed 's/.*: *//'; }
holds() { awk "BEGIN { exit !($1) }"; }

begin_case() {
  name=$1
  graph='x -> y; x <-> y'
  roles=(--treatment x --outcome y)
  counts=(--counts n)
  options=()
  claims=()
  printf '%s\n' x,y,n 0,0,40 0,1,10 1,0,20 1,1,30 >table.csv
}

check() {
  local low high
  case $1 in
    bounds)
      read -r low high <<<"$2"
      ((status == 0)) && holds "($(field lower) - $low)^2 + ($(field upper) - $high)^2 <= \
        1e-12 * (($low)^2 + ($high)^2)"
      ;;
    same-interval) [[ $interval == "$last_interval" ]] ;;
    wide) ((status == 0)) && holds "$(field ci_upper) - $(field ci_lower) > 1" ;;
    fails) ((status == 1)) ;;
    falsified) ((status != 0)) && [[ $(field status) == '"falsified"' ]] ;;
    says) grep -qF -- "$2" out ;;
  esac
}

run_case() {
  "$acebound" table.csv --graph "$graph" "${roles[@]}" "${counts[@]}" "${options[@]}" --json \
    >out 2>&1
  status=$?
  last_interval=${interval:-}
  interval="$(field ci_lower) $(field ci_upper)"
  for ((at = 0; at < ${#claims[@]}; at += 2)); do
    check "${claims[@]:at:2}" || fail "${claims[*]:at:2}"
  done
  ((++ran))
}

name=
while read -r key value; do
  case $key in
    '' | '#') ;;
    case)
      [[ -z $name ]] || run_case
      begin_case "$value"
      ;;
    graph) graph=$(printf '%b' "$value") ;;
    table) printf '%b' "$value" >table.csv && counts=() ;;
    rows) yes "${value#* }" | head -n "${value%% *}" >>table.csv ;;
    roles) roles=() ;;
    bounds | same-interval | wide | fails | falsified | says) claims+=("$key" "$value") ;;
    *) options+=("--$key=$value") ;;
  esac
done <"$cases"
run_case

# Usage: refuses TEXT TABLE GRAPH. The input may be endless, so it must be refused as it is read.
limits=${2:-}
refuses() {
  name="past the limit on $1"
  (
    [[ $limits == --no-ulimit ]] || ulimit -v 1500000 -s 512 -t 20
    exec "$acebound" "$2" --graph "$3" --treatment x --outcome y
  ) >out 2>&1
  (($? == 1)) && grep -qF -- "$1" out || fail "no refusal"
  ((++ran))
}
endless() { yes "$1" | tr -d '\n'; }
nodes() { echo "{ $(seq -f 'n%g' "$1" "$2") }"; }

endless '{' | head -c 900000 >nested.dag
endless 'x -> y;' | head -c 2000000 >long.dag
refuses "nested groups" table.csv nested.dag
refuses "bytes" table.csv long.dag
refuses "nodes" table.csv "$(nodes 0 1000)"
refuses "edges" table.csv "$(nodes 1 500) -> $(nodes 501 1000)"
refuses "cliques" table.csv "$(nodes 1 50) <-> $(nodes 51 100)"
refuses "bytes in a line" /dev/stdin 'x -> y' < <(echo x,y && endless 1)
refuses "columns" /dev/stdin 'x -> y' < <(endless a,a,a,a,a,a,a,a, | head -c 1000000)
refuses "distinct texts" /dev/stdin 'x -> y' < <(echo x,y && seq -f 'id%.0f,1' 1 inf)
refuses "1000 levels" /dev/stdin 'x -> y' < <(echo x,y && seq -f 'id%.0f,1' 1 100000)
refuses "UTF-8" /dev/zero 'x -> y'

echo "$ran cases, $failed failures"
((failed == 0))
