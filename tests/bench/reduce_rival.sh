#!/usr/bin/env bash
# Usage: reduce_rival.sh BUILD MODULE...
# Reduces modules that show a finding with both reducers, and prints instructions and seconds.
# spirv-reduce is asked for the same kind of finding, and stops after LIMIT seconds (600).
set -euo pipefail

export COMMAND=$1/bin/spirv-mutate KIND FLAGS ENVIRONMENT
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/interesting" <<'SCRIPT'
#!/bin/sh
"$COMMAND" check --bisect --target-env="$ENVIRONMENT" --opt="$FLAGS" "$1" 2>&1 | grep -q ": $KIND"
SCRIPT
chmod +x "$work/interesting"

measure() {
    local start=$EPOCHREALTIME
    "$@" >/dev/null 2>&1 || true
    local seconds
    seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
    printf ' %5s %7.2f' "$(spirv-dis --no-header "$work/out.spv" 2>/dev/null | wc -l)" "$seconds"
    rm -f "$work/out.spv"
}

echo "module; ours: instructions, seconds; spirv-reduce's: the same, with 0 if it was stopped"
for module; do
    verdict=$("$COMMAND" check "$module" || true)
    KIND=$(sed -n '1s/^spirv-opt: \([a-z-]*\).*/\1/p' <<<"$verdict")
    read -r _ ENVIRONMENT FLAGS < <(grep '^flags: ' <<<"$verdict")
    ENVIRONMENT=${ENVIRONMENT#*=}
    printf '%-64s' "${module##*/}"
    measure "$COMMAND" reduce "$module" -o "$work/out.spv"
    measure timeout "${LIMIT:-600}" spirv-reduce --step-limit=100000 \
        --temp-file-prefix="$work/try" "$module" -o "$work/out.spv" -- "$work/interesting"
    echo
done
