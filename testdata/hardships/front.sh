#!/bin/bash
# usage: front.sh acp | web PATTERN | terminal COMMAND [PATTERN KEYS]…
# Plays the editor, the browser or the person for one turn, and prints what it was shown. The file .pid has the program's id.
LC_ALL=C

start() {
	coproc { exec "$@"; }
	program=$!
	exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
}

# see prints what the program writes, until that matches $1.
see() {
	local seen='' next
	until [[ ${seen: ${#seen} > 200 ? -200 : 0} =~ $1 ]]; do
		IFS= read -rN 1 -t 50 next <&3 || { echo "no $1 in $seen" >&2 && exit 5; }
		seen+=$next
	done
	echo "$seen"
}

# finish waits for the program, which may have been told to leave by a signal.
finish() {
	cat <&3
	wait "$program" || [[ $? = 130 || $? = 143 ]]
}

call() { echo "{\"jsonrpc\":\"2.0\",\"id\":$1,\"method\":\"$2\",\"params\":$3}" >&4; }

case $1 in
acp)
	start acp
	echo "$program" >.pid
	call 1 initialize '{"protocolVersion":1}'
	see protocolVersion
	call 2 session/new "{\"cwd\":\"$PWD\",\"mcpServers\":[]}"
	see '"sessionId":"([^"]+)"'
	call 3 session/prompt "{\"sessionId\":\"${BASH_REMATCH[1]}\",\"prompt\":[{\"type\":\"text\",\"text\":\"hi\"}]}"
	see '"id":3,'
	input=${COPROC[1]}
	exec 4>&- {input}>&-
	;;
web)
	start web --no-browser --port 0
	echo "$program" >.pid
	see '(http://[^/]+)/\?token=([A-Z0-9]{26})'
	api=(curl -sN --oauth2-bearer "${BASH_REMATCH[2]}") sessions=${BASH_REMATCH[1]}/api/sessions
	name=$("${api[@]}" "$sessions" -d "{\"text\":\"hi\",\"workspace\":\"$PWD\"}" | cut -d '"' -f 4)
	tenths=2
	# A socket starts with all that there is to show.
	until "${api[@]}" --max-time "$((tenths / 10)).$((tenths % 10))" -H Connection:Upgrade -H Upgrade:websocket -H Sec-WebSocket-Version:13 \
		-H Sec-WebSocket-Key:AAAAAAAAAAAAAAAAAAAAAA== "$sessions/$name" | grep -ao "$2"; do
		kill -0 "$program" || exit 5
		tenths=$((tenths + 2))
	done
	kill "$program"
	;;
terminal)
	start env TERM=xterm NO_COLOR=1 SHELL=/bin/sh script -qefc "stty rows 24 cols 80; echo \$\$ >.pid; exec $2" /dev/null
	shift 2
	while [ $# -gt 0 ]; do
		see "$1"
		printf %b "$2" >&4
		shift 2
	done
	;;
esac
finish
