#!/usr/bin/env bash
# Compares the public Go API with the release's. It fails on any incompatible
# change, and on any addition that api-additions.txt does not list.
# Usage: check-api.sh [--promise]     --promise lists the additions
set -euo pipefail
cd "$(dirname "$0")/.."

release=ae34a1fa21563efb10882858f2734d8f7fb53b0f
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
promised=scripts/api-additions.txt

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Installing by version keeps the tool out of go.mod.
GOBIN=$scratch go install "$apidiff"

mkdir "$scratch/release"
git archive "$release" | tar -xf - -C "$scratch/release"
(cd "$scratch/release" && "$scratch/apidiff" -m -w "$scratch/old" chuhe)
"$scratch/apidiff" -m -w "$scratch/new" chuhe

# apidiff exits with 0 whatever it finds, and names each internal package on stderr.
changes() {
	"$scratch/apidiff" -m "$@" "$scratch/old" "$scratch/new" 2> >(grep -v '^Ignoring internal package' >&2) | sed -n 's/^- //p' | LC_ALL=C sort
}

broken=$(changes -incompatible)
if [[ -n $broken ]]; then
	printf 'These changes break programs written for %s:\n%s\n' "$release" "$broken" >&2
	exit 1
fi
changes >"$scratch/additions"
if [[ ${1:-} == --promise ]]; then
	LC_ALL=C sort -u -o "$promised" "$promised" "$scratch/additions"
fi
if ! diff "$promised" "$scratch/additions" >&2; then
	echo "Restore each promised name (<). Hide each new one (>), or run $0 --promise to keep it for ever." >&2
	exit 1
fi
