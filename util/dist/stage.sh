#!/bin/sh
# Writes what is installed beside the programs: man pages, completions, the manual and the plugin.
# usage: stage.sh BIN SHARE, where the programs in BIN run on this machine.
set -eu
umask 022
kumi=$1/kumi share=$2
root=$(dirname "$0")/../..
# What kumi remembers of programs in a folder that is about to go would stay in the user's cache for good.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT

mkdir -p "$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_conf.d" "$share/kumi/prompts" "$share/kumi/cmd/channel-listener"
"$kumi" completion bash >"$share/bash-completion/completions/kumi"
"$kumi" completion zsh >"$share/zsh/site-functions/_kumi"
"$kumi" completion fish >"$share/fish/vendor_conf.d/kumi.fish"
"$kumi" man --dir "$share/man/man1"
# man looks beside each folder of PATH, so it finds these only where the programs' own folder is on it.
for page in "$share"/man/man1/kumi-*.1; do
	ln -s "${page##*/}" "$share/man/man1/${page##*/kumi-}"
done
cp -R "$root/README.md" "$root/CHANGELOG.md" "$root/docs" "$root/.claude-plugin" "$share/kumi"
cp -R "$root/prompts/plugin" "$share/kumi/prompts"
# These keep their paths, so that the manual's links and commands hold there too.
cp -R "$root/cmd/channel-listener/service" "$root/cmd/channel-listener/example" "$share/kumi/cmd/channel-listener"
chmod -R u=rwX,go=rX "$share"
