#!/bin/sh
# usage: drive.sh COMMAND REQUEST…
# Sends each request, a line of JSON or a file that holds one, once the one before it has ended, and prints the events.
program=$1
shift
rm -f .requests
mkfifo .requests
# shellcheck disable=SC2094 # it is a named pipe
$program <.requests | {
	for request; do
		case $request in
		'{'*) printf '%s\n' "$request" ;;
		*) cat "$request" ;;
		esac >&3
		while IFS= read -r event; do
			printf '%s\n' "$event"
			case $event in '{"type":"done"'* | '{"type":"error"'*) break ;; esac
		done
	done
} 3>.requests
