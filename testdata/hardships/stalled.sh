#!/bin/bash
# usage: stalled.sh <JOBS
# Runs jobs, as NAME|CAUSE|COMMAND, all at once against a server that stalls, and prints what went wrong.
# Each must fail with a line that matches its CAUSE.
result='no success is expected'
# shellcheck source=testdata/hardships/common.sh
. "$ROOT/testdata/hardships/common.sh"

while IFS='|' read -r name cause job; do
	{ new_folder && run; } &
done
wait
left_behind "$HOME"
