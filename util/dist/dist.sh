#!/bin/sh
# Builds an archive for each platform, a .deb for each of Linux, and their checksums.
# usage: dist.sh OUT VERSION OS/ARCH…, from make dist, which has built bin/ for this machine.
set -eu
umask 022
out=$1 version=$2
shift 2
here=$(dirname "$0")
host=$(go env GOHOSTOS)/$(go env GOHOSTARCH)
fail() { printf 'dist.sh: %s\n' "$2" >&2 && exit "$1"; }

[ $# -gt 0 ] || fail 2 "PLATFORMS is empty; give such as $host"
for platform; do
	case $platform in
	darwin/amd64 | darwin/arm64) ;;
	linux/amd64 | linux/arm64) command -v dpkg-deb >/dev/null || fail 4 "dpkg-deb is needed for $platform; install dpkg, or set PLATFORMS" ;;
	*) fail 2 "kumi is not built for $platform; PLATFORMS takes linux or darwin, a slash, and amd64 or arm64" ;;
	esac
done

mkdir -p "$out"
work=$(mktemp -d "$out/.work.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP
mkdir "$work/made" "$work/host"
# bin/ may also hold what an older checkout built.
for program in $PROGRAM_NAMES; do cp "bin/$program" "$work/host"; done
"$here/stage.sh" "$work/host" "$work/share"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=kumi-$version-$os-$arch
	echo "dist.sh: building $name" >&2
	mkdir -p "$work/$name/bin"
	if [ "$platform" = "$host" ]; then
		ln "$work"/host/* "$work/$name/bin"
	else
		GOOS=$os GOARCH=$arch KUMI_BUILD_DIR=$work/$name/bin make -s build VERSION="$version"
	fi
	cp -RP "$work/share" install.sh README.md "$work/$name"
	ln -s share/kumi/docs "$work/$name/docs" # for the README's links
	(cd "$work/$name" && find bin share ! -type d -exec cksum {} + >CKSUMS)
	chmod -R u=rwX,go=rX "$work/$name"
	packing=
	if [ "$os" = linux ]; then
		"$here/deb.sh" "$work/$name" "$version" "$arch" "$work/made" &
		packing=$!
	fi
	COPYFILE_DISABLE=1 tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$work/made/$name.tar.gz" "$name"
	[ -z "$packing" ] || wait "$packing"
	rm -r "${work:?}/$name"
done

sums=$(cd "$work/made" && shasum -a 256 kumi*)
# What an earlier run made for another platform or version stays in the folder, and so in the list.
{
	echo "$sums"
	[ ! -f "$out/SHA256SUMS" ] || cat "$out/SHA256SUMS"
} | awk '!listed[substr($0, 67)]++' >"$work/made/SHA256SUMS"
mv -f "$work"/made/* "$out"
echo "$sums"
