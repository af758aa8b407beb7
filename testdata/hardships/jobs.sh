#!/bin/bash
# shellcheck disable=SC2016 # the inner shells expand what is quoted
# usage: jobs.sh HARDSHIP CAUSE
# Runs each program's main job under a hardship, and prints what went wrong. A job must either do all of its work, or
# fail with a line of its own that matches CAUSE.
hardship=$1 cause=$2
# shellcheck source=testdata/hardships/common.sh
. "$ROOT/testdata/hardships/common.sh"

under() {
	case $hardship in
	none | crowd) "$@" ;;
	c-locale) env LANG=C LC_ALL=C "$@" ;;
	# As an account that does not exist, or kumi would take the real one's home.
	no-home) bwrap --dev-bind / / --unshare-user --uid 54321 env -u HOME KUMI_CONFIG="$CONFIG" "$@" ;;
	read-only-home) bwrap --dev-bind / / --ro-bind "$HOME" "$HOME" "$@" ;;
	full-home) bwrap --dev-bind / / --size 4096 --tmpfs "$HOME" sh -c 'cp "$0" "$HOME/c.toml"; KUMI_CONFIG=$HOME/c.toml exec "$@"' "$CONFIG" "$@" ;;
	full-stdout) "$@" >/dev/full ;;
	closed-stdout) "$@" 1</dev/null ;;
	esac
}

new_home "$WORK/home-$hardship"
while IFS='|' read -r name result job; do
	[ "$name" ] || continue
	for _ in $(seq "$([ "$hardship" = crowd ] && echo 20 || echo 1)"); do { new_folder && run; } & done
	wait
done <<<"$jobs"
left_behind "$HOME"
