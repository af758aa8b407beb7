#!/bin/sh
# Makes a .deb of an unpacked archive. Only kumi goes on PATH, and only pages and completions that have its name.
# usage: deb.sh FOLDER VERSION ARCH OUT
set -eu
from=$1 arch=$3 out=$4
root=$from.deb

# dpkg orders versions, so that a later build is an upgrade: v1.2.0-rc1-4-gabc1234 becomes 1.2.0~rc1+4.gabc1234.
version=$(echo "${2#v}" | sed -E 's/-([0-9]+)-(g[0-9a-f]+)/+\1.\2/; s/-dirty$/+dirty/; s/-/~/g; s/[^A-Za-z0-9.+~]/./g')
case $2 in
v[0-9]* | [0-9]*.*) ;;
*) version=0~git$(git rev-list --count HEAD 2>/dev/null || echo 0).$version ;;
esac

share=$root/usr/share home=$root/usr/lib/kumi
mkdir -p "$root/DEBIAN" "$root/usr/bin" "$home/share/man/man1" "$share/man/man1" "$share/zsh/vendor-completions" "$share/doc"
cp "$from"/bin/* "$home" # a hard link would change them under tar, which runs meanwhile
ln -s ../lib/kumi/kumi "$root/usr/bin/kumi"
cp -R "$from/share/bash-completion" "$from/share/fish" "$from/share/kumi" "$share"
ln -s ../../../share/kumi "$home/share/kumi"
cp "$from/share/zsh/site-functions/_kumi" "$share/zsh/vendor-completions"
ln -s ../kumi "$share/doc/kumi"
for page in "$from"/share/man/man1/*; do
	if [ -L "$page" ]; then
		ln -s "../../../../../share/man/man1/$(readlink "$page").gz" "$home/share/man/man1/${page##*/}.gz"
	else
		gzip -9n <"$page" >"$share/man/man1/${page##*/}.gz"
	fi
done

cat >"$root/DEBIAN/control" <<END
Package: kumi
Version: $version
Architecture: $arch
Maintainer: ${MAINTAINER:-unknown}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: bubblewrap, ca-certificates, libc6
Recommends: git
Suggests: bash-completion, chromium, espeak-ng, ffmpeg, man-db
Section: utils
Priority: optional
Description: language models in the Unix shell
 Small programs that work through pipes and files: a model in a pipeline,
 conversations, edits, a sandboxed agent, MCP, documents and media.
 Each runs as "kumi NAME".
END
# xz takes minutes over these programs.
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$out/kumi_${version}_$arch.deb" >/dev/null
rm -r "$root"
