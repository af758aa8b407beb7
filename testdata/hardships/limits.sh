#!/bin/bash
# usage: limits.sh refuses|works FILE
# Runs the jobs of FILE, as NAME|MEGABYTES|PATTERN|COMMAND, with that much memory for each process, and prints what went wrong.
# Each must fail with a line that matches its PATTERN, or print a result that does. With GNU time, $WORK/figures gets what each took.
# shellcheck source=testdata/hardships/common.sh
. "$ROOT/testdata/hardships/common.sh"

under() {
	[[ $BIN == */race ]] || ulimit -d $((megabytes * 1024)) # the race detector maps terabytes
	if [ -x /usr/bin/time ]; then /usr/bin/time -qao "$WORK/figures" -f "%e s, %U+%S s of CPU, %M KB: ${job//[%\\]/}" "$@"; else "$@"; fi
}

while IFS='|' read -r name megabytes pattern job; do
	result='no success is expected' cause='no failure is expected'
	if [ "$1" = works ]; then result=$pattern; else cause=$pattern; fi
	new_folder && run
	rm -rf "$folder"
done <"$2"
