#!/usr/bin/env bash
# Plays Fairy-Stockfish with an exported network against its own hand-written evaluation.
set -euo pipefail

if (($# < 3)); then
	echo "Usage: [NODES=5000] $0 CHUHE UCI_JS FILE.nnue [ARENA FLAGS]" >&2
	echo "UCI_JS is uci.js of the npm package fairy-stockfish-nnue.wasm." >&2
	exit 2
fi
chuhe=$1 uci_js=$2 nnue=$3
shift 3

# Under any other name, the match would silently be between equals.
if [[ $(basename "$nnue") != xiangqi* ]]; then
	echo "$0: the name of $nnue must begin with \"xiangqi\", or the engine ignores it" >&2
	exit 1
fi
# The engine would hang on a damaged file.
"$chuhe" eval "$nnue" >/dev/null

engine="engine=node --no-experimental-fetch '$uci_js',protocol=uci10,timeout=60s,nodes=${NODES:-5000}"
UCI_NNUE_FILE=$nnue exec "$chuhe" arena "$engine,name=nnue" "$engine,name=classical,option.Use NNUE=false" "$@"
