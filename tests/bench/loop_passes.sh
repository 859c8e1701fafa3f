#!/bin/bash
# Prints the share of generated modules that each of spirv-opt's loop passes changes, on its own.
# A pass may only tidy a loop, so it also counts the modules whose number of loops changes.
# Usage: loop_passes.sh SPIRV_MUTATE SPIRV_OPT MODULES [OPTION_OF_GENERATE...]
set -eu
mutate=$1 opt=$2 modules=$3
shift 3
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

loops_in() {
    spirv-dis "$1" | grep -c OpLoopMerge || true
}

for seed in $(seq "$modules"); do
    "$mutate" generate -o "$work/$seed.spv" --seed "$seed" "$@"
    "$opt" "$work/$seed.spv" -o "$work/$seed.plain"
done
for flag in --loop-unroll --loop-unroll-partial=2 --loop-fusion=32 --loop-fission=2 \
    --loop-peeling --loop-unswitch --loop-invariant-code-motion; do
    changed=0 reshaped=0 failed=0
    for seed in $(seq "$modules"); do
        if ! { timeout 5 "$opt" "$flag" "$work/$seed.spv" -o "$work/out"; } 2>/dev/null; then
            failed=$((failed + 1))
        elif ! cmp -s "$work/out" "$work/$seed.plain"; then
            changed=$((changed + 1))
            [ "$(loops_in "$work/out")" = "$(loops_in "$work/$seed.plain")" ] || reshaped=$((reshaped + 1))
        fi
    done
    echo "$flag changes $changed of $modules, the number of loops in $reshaped, and fails on $failed"
done
