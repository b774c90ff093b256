#!/usr/bin/env bash
# Regeneration ticks and mage duels a second, on one core. Give it a release binary, or it builds one.
set -euo pipefail
export LC_ALL=C TIMEFORMAT='%U %S'
root=$(cd "$(dirname "$0")/.." && pwd)
program=${1:-$root/target/release/sheetwright}
[ $# -gt 0 ] || cargo build --release --no-default-features --manifest-path "$root/Cargo.toml"

# measure WHAT SCENARIO RUNS PER_RUN: the best of three, by processor time, so that other work disturbs it less.
measure() {
    for _ in 1 2 3; do
        { time "$program" simulate "$2" --runs "$3" --seed 1 --threads 1 >/dev/null 2>&3; } 3>&2 2>&1 || exit
    done | awk -v what="$1" -v count=$(($3 * $4)) '
        NR == 1 || $1 + $2 < best { best = $1 + $2 }
        END { if (NR == 3) printf "%9d %s a second (%d in %.2f s)\n", count / best, what, count, best }'
}

measure "regeneration ticks" "$root/benches/regeneration.json" 200 10000
measure "mage duels" arena-mage/duel 5000 1
