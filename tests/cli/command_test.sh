#!/usr/bin/env bash
# Drives the command as a user would. Usage: command_test.sh COMMAND
set -uo pipefail
acebound=$(realpath "$1")
checkout=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
passed=0
failed=0

claim() {
  if "${@:2}"; then
    ((++passed))
  else
    ((++failed))
    echo "FAILED: $1"
    cat out err
  fi
}

# Usage: gives STATUS PATTERN ARGUMENT... An answer goes to standard output, a refusal to the error.
gives() {
  local status=0 used=out unused=err
  "$acebound" "${@:3}" >out 2>err || status=$?
  (($1 == 0 || $1 > 2)) || used=err unused=out
  ((status == $1)) && [[ ! -s $unused && $(<$used) =~ $2 ]]
}

printf '%s\n' x,y,n 0,0,40 0,1,10 1,0,20 1,1,30 >bow.csv
printf '%s\n' x,y,n '"a,b",no,40' '"a,b",yes,10' c,maybe,20 c,yes,30 >words.csv
printf '%s\n' z,x,y,n 0,0,0,50 1,0,1,50 1,1,1,1 >clash.csv
printf '%s\n' c,x,y,n,w,id 0,0,0,40,1,a 0,0,1,10,1,b 0,1,0,20,1,c 0,1,1,30,1,d \
  1,0,0,50,3,e 1,1,1,50,3,f ,1,1,5,1,g >survey.csv
printf '%s\n' z,x,y,n 0,0,0,50 0,0,1,30 0,1,0,5 0,1,1,15 1,0,0,20 1,0,1,10 1,1,0,25 1,1,1,45 >trial.csv
echo 'dag { x [exposure] y [outcome] x -> y x <-> y }' >bow.dag
bow=(bow.csv --graph bow.dag --counts n)
instrument=(--graph 'z -> x -> y; x <-> y' --treatment x --outcome y --counts n)
survey=(survey.csv --graph 'c -> {x y}; x -> y' --treatment x --outcome y --counts n --missing drop)

claim "the version" gives 0 '^acebound [0-9.]+$' --version
claim "a report" gives 0 'between -0.3 and 0.7' "${bow[@]}"
claim "JSON" gives 0 '^\{.*"status": "ok".*"effects": \[.*\}$' "${bow[@]}" --json
claim "a piped table" gives 0 'between -0.3 and 0.7' <(cat bow.csv) "${bow[@]:1}"
claim "values keep their order" gives 0 '"to": 1,.*"to": 0,' "${bow[@]}" --query mean --to=1,0 --json
claim "assumptions repeat" gives 0 'increasing\(x -> y\).*range\(y, 0, 1\)|range.*increasing' \
  --assume 'increasing(x -> y)' --assume 'range(y, 0, 1)' "${bow[@]}"
claim "a type" gives 0 'x \(categorical' "${bow[@]}" --type x=categorical
claim "a level" gives 0 '90% confidence' "${bow[@]}" --level 0.9
claim "labels" gives 0 'between -0.3 and 0.7' words.csv "${bow[@]:1}" --from a,b --to c --outcome-level yes
claim "an escaped comma" gives 0 'between -0.7 and 0.3' words.csv "${bow[@]:1}" --from=c --to 'a\,b' --outcome-level yes
claim "dropping" gives 0 'is 0.7.*missing completely at random' "${survey[@]}"
claim "weights" gives 0 'is 0.85' "${survey[@]}" --weights w --cluster id
claim "a subgroup" gives 0 'is 0.4' "${survey[@]}" --where 'c == 0'
claim "the search" gives 0 '"method": "adversarial".*"uncorrected".*"misfit"' "${bow[@]}" \
  --method adversarial --noise component --seed 7 --threads 2 --time-limit 1 --network-size 2 \
  --device cpu --json
CUDA_VISIBLE_DEVICES='' claim "no GPU" gives 1 CUDA "${bow[@]}" --device cuda
claim "falsified" gives 3 '"status": "falsified"' clash.csv "${instrument[@]}" --json
claim "unconverged" gives 4 '"status": "unconverged"' trial.csv "${instrument[@]}" \
  --method adversarial --max-steps 1 --json

claim "baselines" gives 0 'regression +1 +0.4 ' "${bow[@]}" --baselines
claim "a sensitivity curve" gives 0 'confounding\(x\).* 1 +1 +ok +0.4 +0.4 .* 2.5 +1 +ok' "${bow[@]}" \
  --sensitivity 'confounding(x)' --sensitivity-values 1,2.5
claim "a ladder" gives 0 '1 +increasing\(x -> y\) +1 +ok +0 +0.7 .*2 +selection' "${bow[@]}" \
  --ladder 'increasing(x -> y)' --ladder 'selection(x, positive)'

claim "witnesses" gives 0 between "${bow[@]}" --witness-lower low.csv --witness-upper high.csv --witness-rows 50
claim "a witness's header" test "$(head -n 1 low.csv)" = '"x","y","y(from)","y(to)"'
claim "a witness's rows" test "$(wc -l <high.csv)" = 51
claim "a witness spares the data" gives 2 overwrite "${bow[@]}" --witness-lower ./bow.csv

claim "no arguments" gives 2 'DATA is required'
claim "an unknown flag" gives 2 --treatmnet "${bow[@]}" --treatmnet x
claim "an unknown word" gives 2 "'median' is not one of ace" "${bow[@]}" --query median
claim "a percentage for a level" gives 2 'such as 0.95' "${bow[@]}" --level 95
claim "a malformed number" gives 2 --seed "${bow[@]}" --seed abc
claim "a malformed assumption" gives 2 rnage "${bow[@]}" --assume 'rnage(y, 0, 1)'
claim "a missing table" gives 1 absent.csv absent.csv --graph bow.dag
claim "a missing graph file" gives 1 absent.dag bow.csv --graph absent.dag
claim "a cycle" gives 1 cycle bow.csv --graph 'x -> y -> x'

claim "the help" gives 0 --graph --help
for flag in $(grep -o -e '--[a-z-]*' out | sort -u); do
  claim "the man page has $flag" grep -qF -e "${flag//-/\\-}" "$checkout/bindings/cli/acebound.1"
  claim "the manual has $flag" grep -qF -e "$flag" "$checkout/docs/command-line.md"
done

echo "$passed passed, $failed failed"
((failed == 0))
