#!/usr/bin/env bash
# Compares a worker's thread with a local one. They take turns beside one live
# learner, following its champion. It needs Linux and two idle cores.
#
# Usage: scripts/cluster/speed.sh [ROUNDS [GAMES_A_TURN [FLAGS OF RUN]...]]

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"
rounds=${1:-4} games=${2:-1200}

# Each end has a core to itself, as it would on a machine of its own.
taskset -c 0 "$chuhe" run --dir "$work/run" --threads 1 --listen 127.0.0.1:0 "${@:3}" >"$work/learner.log" 2>&1 &
learner=$!
read_invitation "$work/learner.log"

# turn KIND ARGUMENTS... notes the positions played and the seconds taken, from start to exit.
turn() {
  local TIMEFORMAT=%R seconds
  seconds=$({ time taskset -c 1 "$chuhe" "${@:2}" --threads 1 --games "$games" >"$work/summary" 2>>"$work/$1.log"; } 2>&1)
  echo "$1 $(sed 's/.*(\([0-9]*\) positions.*/\1/' "$work/summary") $seconds" >>"$work/turns"
}

for ((round = 0; round < rounds; round++)); do
  # The order alternates, since speed drifts as the network learns.
  ((round % 2 == 0)) || turn remote "${join[@]}"
  turn local selfplay --dir "$work/run"
  ((round % 2 == 1)) || turn remote "${join[@]}"
done
stop "$learner"

awk '
  { positions[$1] += $2; seconds[$1] += $3 }
  END {
    here = positions["local"] / seconds["local"]; there = positions["remote"] / seconds["remote"]
    printf "local %.0f positions/s, remote %.0f positions/s: %.1f%%\n", here, there, 100 * there / here
  }' "$work/turns"
