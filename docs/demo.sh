#!/usr/bin/env bash
# Simulates a trial in which people choose whether to follow their assignment, and bounds the
# effect of the treatment. Usage: demo.sh FILE, with acebound on the PATH.
set -euo pipefail
data=$1

# Hidden frailty makes people both likelier to take the treatment and worse off, so a plain
# comparison understates its benefit.
truth=$(LC_ALL=C awk -v data="$data" '
  function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
  BEGIN {
    state = 20210202
    rows = 5000
    print "assigned,treated,score" > data
    for (row = 0; row < rows; row++) {
      frailty = uniform()
      assigned = uniform() < 0.5
      treated = assigned ? frailty > 0.1 : frailty > 0.9
      untreated_score = 60 - 60 * frailty + 10 * uniform()
      gain = 20 + 10 * uniform()
      score = untreated_score + treated * gain
      printf "%d,%d,%.2f\n", assigned, treated, score > data
      effect += gain / rows
      sum[treated] += score
      count[treated]++
    }
    printf "True effect in this simulation:   %.2f\n", effect
    printf "Treated minus untreated (biased): %.2f\n", sum[1] / count[1] - sum[0] / count[0]
  }')

graph='assigned -> treated -> score; treated <-> score'
assumption='range(score, 0, 100)'
echo "\$ acebound $data --graph '$graph' \\"
echo "    --treatment treated --outcome score --assume '$assumption'"
echo
acebound "$data" --graph "$graph" --treatment treated --outcome score --assume "$assumption"
echo
echo "$truth"
