# shellcheck shell=bash
# What the cluster scripts share. CHUHE names the program; without it, one is built.

set -euo pipefail

work=$(mktemp -d)

# A script may set on_exit to a command of its own.
clean_up() {
  local status=$? job
  for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
  wait 2>/dev/null
  ${on_exit:-true}
  if ((status == 0)); then rm -rf "$work"; else echo "The logs are in $work" >&2; fi
}
trap clean_up EXIT

chuhe=${CHUHE:-$work/chuhe}
[[ -n ${CHUHE:-} ]] || go build -C "$(dirname "${BASH_SOURCE[0]}")/../.." -o "$chuhe" ./cmd/chuhe

CHUHE_TOKEN=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
export CHUHE_TOKEN

fail() {
  echo "$*" >&2
  exit 1
}

# await WHAT COMMAND... waits up to two minutes for the command to succeed.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "Gave up waiting for $1."
    sleep 0.1
  done
}

# read_invitation LOG sets the array join to the arguments in a learner's line for workers.
read_invitation() {
  await "the learner's invitation" grep -qs -e --fingerprint "$1"
  # shellcheck disable=SC2034 # The scripts use it.
  read -ra join < <(sed -n 's/^ *chuhe \(selfplay --join\)/\1/p' "$1")
}

# stop PID ends a process as Ctrl-C does, and fails if it fails.
stop() {
  kill -TERM "$1"
  wait "$1"
}
