#!/usr/bin/env bash
# Times perft 5 from the start in Chuhe and in Fairy-Stockfish, in turns, and prints the best of each.
set -euo pipefail

if (($# < 1)); then
	echo "Usage: $0 CHUHE [ROUNDS]" >&2
	exit 2
fi
chuhe=$1 rounds=${2:-3} nodes=133312995
PATH=$PATH:/usr/games

ours() { "$chuhe" perft 5 2>/dev/null; }
fairy() { printf 'setoption name UCI_Variant value xiangqi\nposition startpos\n%s\nquit\n' "$1" | fairy-stockfish; }

# milliseconds TEXT COMMAND... times a command whose output must hold the text.
milliseconds() {
	local start output
	start=$(date +%s%N)
	output=$("${@:2}")
	if [[ $output != *"$1"* ]]; then
		echo "$0: ${*:2} did not print $1" >&2
		return 1
	fi
	echo $((($(date +%s%N) - start) / 1000000))
}

best_ours=999999 best_fairy=999999
for ((round = 0; round < rounds; round++)); do
	ms=$(milliseconds $nodes ours)
	best_ours=$((ms < best_ours ? ms : best_ours))
	# Fairy-Stockfish's start is slow, and is not counted.
	ms=$(milliseconds $nodes fairy "go perft 5")
	idle=$(milliseconds readyok fairy isready)
	best_fairy=$((ms - idle < best_fairy ? ms - idle : best_fairy))
done
awk -v n=$nodes -v a=$best_ours -v b=$best_fairy 'BEGIN {
	printf "Chuhe %.1f, Fairy-Stockfish %.1f million nodes/s: %.1f times as fast\n", n / a / 1000, n / b / 1000, b / a
}'
