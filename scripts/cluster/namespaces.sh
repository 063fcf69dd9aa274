#!/usr/bin/env bash
# Runs a learner and two workers in three network namespaces, cuts a link and
# kills each process in turn, and checks that every acknowledged game is stored
# exactly once. It needs Linux, root, iproute2 and jq.
#
# Usage: scripts/cluster/namespaces.sh

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

space=chuhe$$
remove_hosts() {
  for host in learner a b; do ip netns delete "$space-$host" 2>/dev/null || true; done
}
on_exit=remove_hosts

# The learner's host has a bridge, with a cable to each worker's.
for host in learner a b; do ip netns add "$space-$host"; done
ip -n "$space-learner" link add lan type bridge
ip -n "$space-learner" address add 10.77.0.1/24 dev lan
ip -n "$space-learner" link set lan up
number=1
for host in a b; do
  ip -n "$space-learner" link add "to-$host" type veth peer name lan netns "$space-$host"
  ip -n "$space-learner" link set "to-$host" master lan up
  ip -n "$space-$host" address add "10.77.0.$((++number))/24" dev lan
  ip -n "$space-$host" link set lan up
done

declare -A pid
start_learner() {
  ip netns exec "$space-learner" "$chuhe" run --dir "$work/run" --config smoke --threads 1 \
    --listen 0.0.0.0:4222 >>"$work/learner.log" 2>&1 &
  pid[learner]=$!
}
start_worker() {
  touch "$work/$1.receipts"
  ip netns exec "$space-$1" "$chuhe" "${join[@]}" --threads 1 --receipts "$work/$1.receipts" >>"$work/$1.log" 2>&1 &
  pid[$1]=$!
}
crash() {
  echo "Killing $1."
  kill -KILL "${pid[$1]}"
  wait "${pid[$1]}" 2>/dev/null || true
}
has_more_than() { (($(wc -l <"$work/$1.receipts") > $2)); }
await_receipts() {
  # The first receipt may have been on its way already.
  for host in "$@" "$@"; do
    await "a receipt for $host" has_more_than "$host" "$(wc -l <"$work/$host.receipts")"
  done
}

start_learner
read_invitation "$work/learner.log"
start_worker a
start_worker b
await_receipts a b

echo "Cutting a's link until it notices."
ip -n "$space-learner" link set to-a down
await_receipts b
# Only the worker that is cut off needs the processor meanwhile.
kill -STOP "${pid[b]}" "${pid[learner]}"
await "a to lose its link" grep -q "No link" "$work/a.log"
kill -CONT "${pid[b]}" "${pid[learner]}"
ip -n "$space-learner" link set to-a up
await_receipts a b

crash learner
start_learner
await_receipts a b
for worker in a b; do
  crash "$worker"
  start_worker "$worker"
  await_receipts "$worker"
done
for host in a b learner; do stop "${pid[$host]}"; done

remote=$("$chuhe" status --dir "$work/run" --verify --json | jq .remote_games)
"$chuhe" convert "$work/run" --to json | jq -r '.moves | join(" ")' >"$work/stored"
# Two short games may be alike by chance.
awk -v remote="$remote" '
  NR == FNR { stored[$0]++; next }
  { acknowledged++; lost += !stored[$0]; twice += (stored[$0] > 1 && NF > 16) }
  END {
    printf "%d games acknowledged, of %d remote: %d lost, %d stored twice.\n", acknowledged, remote, lost, twice
    exit (lost || twice || acknowledged > remote)
  }' "$work/stored" "$work/a.receipts" "$work/b.receipts"
