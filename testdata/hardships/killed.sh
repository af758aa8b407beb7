#!/bin/bash
# usage: killed.sh SEED ROUNDS [FILE]
# Sends SIGKILL to each job, of FILE or else of common.sh, at random moments, in a new home and then in a used one, and prints what went wrong.
RANDOM=$1 rounds=$2 cause='no failure is expected'
# shellcheck source=testdata/hardships/common.sh
. "$ROOT/testdata/hardships/common.sh"
[ ! "$3" ] || jobs=$(<"$3")

# stored lists what the job's program keeps, and opens it.
stored() {
	case $name in
	llm | chat | agent | agent-ui | acp | web | edit | brain) for id in $(chat list | cut -f 1); do chat show "$id" >/dev/null && echo "$id"; done ;;
	checkpoint) checkpoint list | cut -f 1 ;;
	memory | wiki | skills) "$name" list ;;
	job) job list | cut -f 1 ;;
	channel-listener) channel-listener status --all | cut -f 1 ;;
	mcp-bridge) mcp-bridge servers | cut -f 1 ;;
	llm-local) llm-local list | grep -o "^local/o/[^ ]*" || true ;;
	configure) kumi config list | sed "/^features/d" ;;
	kumi) kumi config list && kumi key list | sed -n '/ file$/p' ;;
	esac
}

# A small write is done whole or not at all, so a file that is half written is an empty one.
# Nobody reads a browser's profile, checkpoint's store or the queue's drafts and counter but their programs, which know a part when they see one.
half_written() {
	find "$folder" "$HOME/.config/kumi" "$HOME/.local/share" \( -name '.*' -o -name checkpoints -o -name 'browse*' -o -path '*/queue/tmp' -o -name last-id \) -prune -o -type f -empty -print 2>/dev/null
}

# kill_at_random kills the job's first process, or the program that front.sh drives, or its whole group. What is left of its session must then end by itself.
kill_at_random() {
	local pause first
	rm -f .pid
	printf -v pause '%de-6' $((took * RANDOM / 32768))
	setsid bash -c "$job" </dev/null >/dev/null 2>&1 &
	sleep "$pause"
	if [[ $job == front.sh* ]]; then read -r first <.pid; else first=$!; fi
	if ((RANDOM % 2)) && [ "$first" ]; then kill -9 "$first"; else kill -9 -- -$! $!; fi
	wait $!
	for _ in $(seq 1500); do
		[ "$(pgrep --session $! --runstates D,R,S,T)" ] || return 0
		sleep 0.02
	done
	echo "still running: $(pgrep --list-full --session $!)"
} 2>/dev/null

faults_of_a_kill() {
	local before
	before=$(stored 2>/dev/null)
	echo tea >list
	kill_at_random
	{ stored >"$folder.after" || echo "exit $?"; } 2>&1 | grep -vE 'there are no|no daemon is running'
	[ ! "$before" ] || grep -vxFf "$folder.after" <<<"$before" | sed 's/^/lost: /'
	half_written | sed 's/^/half written: /'
	[[ $name != apply && $name != edit ]] || apply >/dev/null 2>&1 # finishes what a killed one began
	grep -qxE 'tea|rice|changed' list || echo 'list is damaged'
	echo tea >list
	run
}

while IFS='|' read -r name result job; do
	[ "$name" ] || continue
	new_folder && new_home "$folder.home"
	started=${EPOCHREALTIME/[.,]/}
	run
	took=$((${EPOCHREALTIME/[.,]/} - started))
	for round in $(seq "$rounds"); do
		new_folder && new_home "$folder.home" && cd "$folder" || exit
		{ faults_of_a_kill && faults_of_a_kill; } </dev/null >"$folder.faults"
		[ ! -s "$folder.faults" ] || echo "$job, round $round: $(<"$folder.faults")"
	done
done <<<"$jobs"
left_behind "$WORK/job.*"
