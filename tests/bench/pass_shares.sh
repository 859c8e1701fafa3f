#!/bin/sh
# Prints, for each of spirv-opt's memory passes, how many generated modules it changes.
# Usage: pass_shares.sh SPIRV_MUTATE COUNT STEP,...
set -eu
mutate=$1 count=$2 steps=$3
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

for seed in $(seq "$count"); do
    "$mutate" generate -o "$folder/$seed.spv" --seed "$seed" --only "$steps" >/dev/null
    spirv-opt "$folder/$seed.spv" -o "$folder/$seed.same"
done
for pass in copy-propagate-arrays scalar-replacement convert-local-access-chains reduce-load-size \
    eliminate-dead-members combine-access-chains descriptor-scalar-replacement private-to-local \
    eliminate-dead-inserts; do
    changed=0 failed=0
    for seed in $(seq "$count"); do
        if ! spirv-opt "--$pass" "$folder/$seed.spv" -o "$folder/out" 2>/dev/null; then
            failed=$((failed + 1))
        elif ! cmp -s "$folder/$seed.same" "$folder/out"; then
            changed=$((changed + 1))
        fi
    done
    echo "--$pass changes $changed of $count, and fails on $failed"
done
