#!/bin/sh
# usage: converse.sh COMMAND [REQUEST PATTERN]…
# Sends each request, and prints the events until one matches its shell pattern; an empty pattern waits for none.
program=$1
shift
rm -f .requests
mkfifo .requests
# shellcheck disable=SC2094,SC2254 # it is a named pipe, and the pattern is meant as one
$program <.requests | {
	{
		while [ $# -gt 0 ]; do
			printf '%s\n' "$1" >&3
			while [ "$2" ]; do
				IFS= read -r event || exit 1
				printf '%s\n' "$event"
				case $event in *$2*) break ;; esac
			done
			shift 2
		done
	} 3>.requests
	cat
}
