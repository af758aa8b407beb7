#!/bin/sh
# Puts kumi's programs in PREFIX/lib/kumi, and links them, their man pages and completions into PREFIX.
# All of it is functions, so that a download which is cut short runs nothing.
set -eu

usage='usage: install.sh [--prefix DIR] [--ref REF] [SOURCE]
       install.sh [--prefix DIR] --uninstall

SOURCE is a checkout, a git URL, or an archive of make dist: unpacked, as a file or as a URL.
With none, it is the folder of this script. DIR is ~/.local; REF is a branch, a tag or a commit.'

say() { printf 'install.sh: %s\n' "$1" >&2; }
fail() { say "$2"; exit "$1"; }
need() { command -v "$1" >/dev/null || fail 4 "$1 is needed to $2; install it and run this again"; }

read_arguments() {
	prefix=${HOME:+$HOME/.local} uninstall='' source='' ref=''
	while [ $# -gt 0 ]; do
		case $1 in
		--prefix | --ref)
			[ $# -gt 1 ] || fail 2 "$1 needs a value; see install.sh --help"
			if [ "$1" = --ref ]; then ref=$2; else prefix=$2; fi
			shift
			;;
		--prefix=*) prefix=${1#*=} ;;
		--ref=*) ref=${1#*=} ;;
		--uninstall) uninstall=yes ;;
		-h | --help) echo "$usage"; exit ;;
		-* | '') fail 2 "unknown argument '$1'; see install.sh --help" ;;
		*) [ -z "$source" ] || fail 2 "$source and $1 are two sources; give one"; source=$1 ;;
		esac
		shift
	done
	case $ref in -*) fail 2 "$ref is no branch, tag or commit" ;; esac
	[ -z "$uninstall" ] || [ -z "$source$ref" ] || fail 2 "--uninstall takes no source; the folder goes after --prefix"
}

locate() {
	# shellcheck disable=SC2088 # no shell expands the tilde in --prefix=~/dir
	case $prefix in
	'') fail 2 "there is no folder to install in; give --prefix DIR" ;;
	/*) ;;
	'~/'*) prefix=$HOME/${prefix#??} ;;
	*) prefix=$PWD/$prefix ;;
	esac
	given=${prefix%/}
	[ "$uninstall" ] || mkdir -p "$prefix" || fail 1 "cannot make $prefix; give a --prefix that you can write"
	# Links are known by their text, so one folder must have one spelling.
	if [ -d "$prefix" ]; then prefix=$(cd "$prefix" && pwd -P); fi
	home=${prefix%/}/lib/kumi bin=${prefix%/}/bin share=${prefix%/}/share
	# The manifest names what was installed, so that nothing else is ever replaced or removed.
	manifest=$home/.manifest
}

is_checkout() { [ -f "$1/Makefile" ] && [ -f "$1/cmd/kumi/main.go" ]; }
is_repository() { [ -e "$1/.git" ] || [ -f "$1/HEAD" ]; }
# A prefix that kumi is installed in has a bin/kumi and a share/kumi too.
is_unpacked() { [ -f "$1/CKSUMS" ] && [ -f "$1/bin/kumi" ]; }

default_source() {
	for source in "$(dirname -- "$0")" .; do # in a pipe, $0 is the shell
		if is_checkout "$source" || is_unpacked "$source"; then return; fi
	done
	fail 2 "there is nothing here to install; name an archive or a git URL, as in: sh -s -- SOURCE"
}

# Fills $staged/bin and $staged/share.
stage() {
	case $source in
	*.tar.gz | *.tgz | http*://*.tar.gz\?*)
		[ -z "$ref" ] || fail 2 "--ref goes only with a git URL"
		unpack
		;;
	*.deb) fail 2 "$source is for apt; run sudo apt install with its path" ;;
	*)
		if [ -z "$ref" ] && is_checkout "$source"; then
			build "$source"
		elif [ ! -d "$source" ] || is_repository "$source"; then
			clone
		elif [ "$ref" ]; then
			fail 2 "--ref goes only with a git URL"
		elif is_unpacked "$source"; then
			check_whole "$source"
			cp -RP -- "$source/bin" "$source/share" "$staged"
		else
			fail 2 "$source is no checkout and no whole archive; the folder to install in goes after --prefix"
		fi
		;;
	esac
}

# tar leaves what it got to when it is stopped, or when its download was.
check_whole() {
	(cd "$1" && cut -d' ' -f3- CKSUMS | xargs cksum 2>/dev/null) | cmp -s - "$1/CKSUMS" ||
		fail 1 "files of $source are missing or cut short; download and unpack it again"
}

build() {
	need go 'build kumi'
	need make 'build kumi'
	say "building kumi, which takes a few minutes the first time"
	KUMI_BUILD_DIR=$staged/bin make -s -C "$1" build >&2 || fail 1 "the build failed; kumi needs Go 1.26"
	sh "$1/util/dist/stage.sh" "$staged/bin" "$staged/share"
}

clone() {
	need git "fetch $source"
	git clone -q -- "$source" "$staged/source" || fail 1 "cannot clone $source; give a checkout, a git URL or a .tar.gz"
	[ -z "$ref" ] || git -C "$staged/source" checkout -q "$ref" -- || fail 1 "$source has no $ref; give a branch, a tag or a commit"
	is_checkout "$staged/source" || fail 1 "$source is not kumi's repository"
	build "$staged/source"
}

unpack() {
	archive=$source sums=$(dirname -- "$source")/SHA256SUMS file=${source##*/}
	case $source in
	http://* | https://*)
		need curl "download $source"
		archive=$staged/archive sums=$staged/SHA256SUMS address=${source%%\?*}
		file=${address##*/}
		curl -fsSL -g -o "$archive" "$source" || fail 1 "cannot download $source; check the address"
		curl -fsL -g -o "$sums" "${address%/*}/SHA256SUMS" || rm -f "$sums"
		;;
	esac
	[ -f "$archive" ] || fail 1 "there is no file $source; give the path of an archive"
	verify
	mkdir "$staged/unpacked"
	tar -xzof - -C "$staged/unpacked" --strip-components 1 <"$archive" || fail 1 "$source is damaged; download it again"
	is_unpacked "$staged/unpacked" || fail 1 "$source is no archive of make dist; if it holds the source, unpack it and run its install.sh"
	check_whole "$staged/unpacked"
	mv "$staged/unpacked/bin" "$staged/unpacked/share" "$staged"
}

verify() {
	wanted=
	if [ -f "$sums" ]; then wanted=$(tr -d '\r' <"$sums" | file=$file awk '$2 == ENVIRON["file"] || $2 == "*" ENVIRON["file"] { print $1; exit }'); fi
	if [ -z "$wanted" ]; then
		say "no SHA256SUMS beside $file lists it, so its checksum is not checked"
		return
	fi
	if command -v sha256sum >/dev/null; then found=$(sha256sum <"$archive"); else found=$(shasum -a 256 <"$archive"); fi
	[ "${found%% *}" = "$wanted" ] || fail 1 "$file does not have the checksum in SHA256SUMS; download both again"
}

is_there() { [ -e "$1" ] || [ -L "$1" ]; }
leads_to() { [ -L "$1" ] && [ "$(readlink "$1")" = "$2" ]; }
installed() { [ -f "$manifest" ] && grep -qxF "$1" "$manifest"; }

remove() {
	if leads_to "$bin/$1" "$home/$1"; then rm "$bin/$1"; fi
	rm -rf "${home:?}/${1:?}"
}

# A run that was killed leaves its copy of all the programs, in a folder that has its pid.
remove_leftovers() {
	for folder in "$home"/.new.[0-9]*.??????; do
		pid=${folder##*/.new.}
		kill -0 "${pid%.*}" 2>/dev/null || rm -rf "$folder"
	done
}

# Each is a rename within one folder, so a running program is not disturbed, and still finds its siblings.
replace() {
	names=$(ls "$staged/bin")
	for name in $names share; do
		if is_there "$home/$name" && ! installed "$name"; then fail 1 "$home/$name is not kumi's; move it away, or give another --prefix"; fi
	done
	trap '' INT TERM HUP # half of an upgrade would be worse than either end
	if [ -f "$manifest" ]; then
		while read -r name; do [ -e "$staged/bin/$name" ] || remove "$name"; done <"$manifest"
	fi
	printf '%s\nshare\n' "$names" >"$staged/manifest"
	mv -f "$staged/manifest" "$manifest"
	mv -f "$staged"/bin/* "$staged/share" "$home"
}

# Prints the program that already goes by this name, if any.
namesake() {
	if is_there "$bin/$1" && ! leads_to "$bin/$1" "$home/$1"; then
		echo "$bin/$1"
		return
	fi
	IFS=:
	set -f
	for folder in $PATH; do
		if [ -f "$folder/$1" ] && [ -x "$folder/$1" ] && ! cmp -s "$folder/$1" "$home/$1"; then
			echo "$folder/$1"
			return
		fi
	done
}

link_program() {
	if leads_to "$bin/$1" "$home/$1"; then return; fi
	other=$(namesake "$1")
	if [ -z "$other" ]; then
		ln -s "$home/$1" "$bin/$1"
	elif [ "$1" = kumi ]; then
		say "kumi is already $other, so ours is not linked; run it as $home/kumi"
	else
		say "$1 is already $other, so ours is not linked; run it as kumi $1, or after eval \"\$(kumi env)\""
	fi
}

# Links PREFIX/share/$1 to our share/$2, or to the same name there.
link_shared() {
	if is_there "$share/$1"; then
		say "$share/$1 is not kumi's, and is left as it is"
	elif ! { mkdir -p "$share/${1%/*}" && ln -s "$home/share/${2:-$1}" "$share/$1"; } 2>/dev/null; then
		unlinked=$share/${1%/*}
	fi
}

unlink_shared() {
	for link in "$share"/man/man1/* "$share"/bash-completion/completions/* "$share/zsh/site-functions/_kumi" "$share/fish/vendor_conf.d/kumi.fish"; do
		if [ -L "$link" ]; then
			case $(readlink "$link") in "$home"/share/*) rm "$link" ;; esac
		fi
	done
}

# A bare name gets a page and a completion only if that command is ours. Every completion runs kumi, so that must be ours too.
link_all() {
	for name in $names; do link_program "$name"; done
	unlink_shared
	unlinked='' other_kumi=$(namesake kumi)
	for name in $names; do
		[ -f "$home/share/man/man1/$name.1" ] || continue
		[ "$name" = kumi ] || link_shared "man/man1/kumi-$name.1"
		[ -z "$(namesake "$name")" ] || continue
		link_shared "man/man1/$name.1"
		[ "$other_kumi" ] || link_shared "bash-completion/completions/$name" bash-completion/completions/kumi
	done
	if [ -z "$other_kumi" ]; then
		link_shared zsh/site-functions/_kumi
		link_shared fish/vendor_conf.d/kumi.fish
	fi
	[ -z "$unlinked" ] || say "cannot write in $unlinked, so pages or completions are left out; kumi man and kumi completion give them"
}

install() {
	[ "$source" ] || default_source
	locate
	remove_leftovers
	staged=$(mkdir -p "$home" "$bin" && [ -w "$bin" ] && mktemp -d "$home/.new.$$.XXXXXX") || fail 1 "cannot write in $prefix; give another --prefix"
	trap 'rm -rf "$staged"; rmdir "$home" 2>/dev/null || :' EXIT
	trap 'exit 130' INT TERM HUP
	stage
	version=$("$staged/bin/kumi" --version 2>/dev/null) || fail 1 "the programs of $source do not run here; take the archive for $(uname -sm)"
	replace
	link_all
	trap 'exit 130' INT TERM HUP
	"$home/doc-pdf" --prepare || say "the first PDF will take a few seconds"
	say "installed $version in $home"
	case :$PATH: in
	*":$bin:"* | *":$given/bin:"*) ;;
	*) say "$bin is not on PATH; add it, in your shell's profile too" ;;
	esac
	# shellcheck disable=SC2016
	case ${SHELL-} in */zsh) say 'for completions, add to ~/.zshrc: eval "$(kumi completion zsh)"' ;; esac
}

uninstall() {
	locate
	remove_leftovers
	[ -f "$manifest" ] || fail 1 "kumi is not installed in $prefix; give the --prefix that it was installed with"
	unlink_shared
	while read -r name; do remove "$name"; done <"$manifest"
	rm "$manifest"
	rmdir "$home" 2>/dev/null || say "left $home, which holds files that are not kumi's"
	say "removed kumi from $prefix; your settings and conversations are kept"
}

main() {
	umask 022
	unset CDPATH
	read_arguments "$@"
	if [ "$uninstall" ]; then uninstall; else install; fi
}

# In a pipe, stdin is this script.
{ main "$@" </dev/null; }
