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

for target; do
	os=${target%/*} arch=${target#*/}
	name=chuhe-$version-${os/darwin/macos}-$arch
	mkdir -p "$stage/$name/scripts"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags='-s -w' -o "$stage/$name/" ./cmd/chuhe
	find . -maxdepth 1 \( -name LICENSE -o -name 'README*' -o -name docs \) -exec cp -R {} "$stage/$name/" \;
	cp scripts/onnx_example.py scripts/nnue-match.sh "$stage/$name/scripts/"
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
