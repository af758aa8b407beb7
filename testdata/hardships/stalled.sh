#!/bin/bash
# usage: stalled.sh <JOBS
# Runs jobs, as NAME|CAUSE|COMMAND, all at once against a server that stalls, and prints what went wrong.
# Each must fail with a line that matches its CAUSE. A program that front.sh drives must show it, and go on.
# shellcheck source=testdata/hardships/common.sh
. "$ROOT/testdata/hardships/common.sh"

while IFS='|' read -r name cause job; do
	if [[ $job == front.sh* ]]; then result=$cause; else result='no success is expected'; fi
	{ new_folder && run; } &
done
wait
left_behind "$HOME"
