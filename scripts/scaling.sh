#!/usr/bin/env bash
# Compares one run on N threads with N separate runs on one thread each, by the positions that they play.
set -euo pipefail

if (($# < 1)); then
	echo "Usage: $0 CHUHE [THREADS] [TIME] [ROUNDS]" >&2
	exit 2
fi
chuhe=$1 threads=${2:-2} time=${3:-8s} rounds=${4:-6}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Starting from a trained network keeps the games alike, however fast each run learns.
play() {
	"$chuhe" run --dir "$scratch/$1" --init builtin --threads "$2" --time "$time" >/dev/null 2>&1
	"$chuhe" status --dir "$scratch/$1" --json | sed -n 's/.*"positions": *\([0-9]*\).*/\1/p'
}

# The two take turns, since a shared machine's speed drifts.
together=0 apart=0
for ((round = 0; round < rounds; round++)); do
	together=$((together + $(play "together-$round" "$threads")))
	apart=$((apart + $(
		for ((i = 0; i < threads; i++)); do play "apart-$round-$i" 1 & done | awk '{ sum += $1 } END { print sum }'
	)))
done
echo "$threads threads: $together positions; $threads processes: $apart; ratio $((100 * together / apart))%"
