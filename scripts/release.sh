#!/usr/bin/env bash
# Builds release archives, and their checksums, in dist/ or in $DIST.
# Usage: release.sh [OS/ARCH]...
set -euo pipefail

dist=${DIST:-$(dirname "$0")/../dist}
mkdir -p "$dist"
dist=$(cd "$dist" && pwd)
cd "$(dirname "$0")/.."

if (($# == 0)); then
	set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
fi
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The manual links to files outside docs/, such as the list of settings.
linked=()
while read -r path; do
	linked+=("$path")
done < <({
	grep -ho '](\.\./[^)#]*' docs/*.md | cut -d/ -f2-
	grep -ho '](\.\./\.\./[^)#]*' docs/internals/*.md | cut -d/ -f3-
} | grep -v README | sort -u)

for target; do
	os=${target%/*} arch=${target#*/}
	name=chuhe-$version-${os/darwin/macos}-$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags='-s -w' -o "$stage/$name/" ./cmd/chuhe
	tar -cf - LICENSE README.md README.zh.md docs scripts/{onnx_example.py,nnue-match.sh} "${linked[@]}" | tar -xf - -C "$stage/$name"
	cp internal/web/static/lib/*.LICENSE.txt "$stage/$name/"
	if [[ $os == windows ]]; then
		archive=$name.zip
		(cd "$stage" && zip -qr "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -C "$stage" -czf "$stage/$archive" "$name"
	fi
	(cd "$stage" && { sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive"; } >"$archive.sha256")
	mv "$stage/$archive" "$stage/$archive.sha256" "$dist/"
	echo "$dist/$archive"
done
