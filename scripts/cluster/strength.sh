#!/usr/bin/env bash
# Trains with a one-thread learner and a one-thread worker, then with two local
# threads for as long, and plays the first champion against the second. It needs
# two idle cores.
#
# Usage: scripts/cluster/strength.sh [TIME [MATCH_GAMES [SEED]]]

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"
limit=${1:-5m} games=${2:-1000} seed=${3:-1}

"$chuhe" run --dir "$work/pooled" --seed "$seed" --time "$limit" --threads 1 --listen 127.0.0.1:0 >"$work/pooled.log" 2>&1 &
learner=$!
read_invitation "$work/pooled.log"
"$chuhe" "${join[@]}" --threads 1 >"$work/worker.log" 2>&1 &
worker=$!
wait "$learner"
stop "$worker"

"$chuhe" run --dir "$work/local" --seed "$seed" --time "$limit" --threads 2 >"$work/local.log" 2>&1

for run in pooled local; do "$chuhe" status --dir "$work/$run"; done
"$chuhe" arena "$work/pooled,nodes=200,search=mcts" "$work/local,nodes=200,search=mcts" --games "$games"
