#!/bin/sh
# Usage, from the top of the repository: scripts/dist.sh VERSION OS-ARCH...
# Replaces dist/ with an archive for each platform, and SHA256SUMS.
set -eu
version=$1
shift
rm -rf dist
mkdir dist

for platform; do
	name=notewire-$version-$platform
	echo "$name"
	mkdir "dist/$name"
	CGO_ENABLED=0 GOOS=${platform%-*} GOARCH=${platform#*-} go build -trimpath -o "dist/$name/" \
		-ldflags "-s -w -X $(go list -m)/internal/cli.Version=$version" .
	cp -R LICENSE ./*.md schema.graphqls docs examples "dist/$name"
	case $platform in
	windows-*) (cd dist && zip -qr "$name.zip" "$name") ;;
	*) tar -czf "dist/$name.tar.gz" --owner 0 --group 0 -C dist "$name" ;;
	esac
	rm -r "dist/$name"
done

cd dist
sha256sum notewire-* >SHA256SUMS
