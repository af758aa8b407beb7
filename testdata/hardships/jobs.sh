#!/bin/bash
# shellcheck disable=SC2016 # the inner shells expand what is quoted
# usage: jobs.sh HARDSHIP CAUSE
# Runs each program's main job under a hardship, and prints what went wrong. A job must either do all of its work, or
# fail with a line of its own that matches CAUSE.
hardship=$1 cause=$2
jobs='
llm|changed|llm -n hi
llm|changed|llm --each hi <list
llm|changed|llm -n --cache hi
llm|changed|llm -n --save hi
chat|changed|chat say -n hi
chat|/conversations/|chat new
pack|tea|pack list
apply|modified|apply list <edit
edit|changed|edit -n -m change list
agent|changed|agent -n -m hi
shell|42|shell run -n "s$$" "echo 42"; status=$?; shell stop "s$$" 2>/dev/null; exit $status
checkpoint|[0-9a-z]|checkpoint save
render|tea|render --color list
doc|tea|doc table.csv
memory|^[0-9a-z]+$|memory add "I drink tea"
wiki|page|wiki write "page-$$" <list
wiki|tea|wiki search --dir . tea
brain|changed|brain think why
eyes|changed|eyes analyze dot.png
hands|png|hands resize --width 2 dot.png
mouth|tea|mouth speak --dry-run -m openai tea
job|[0-9a-z]|job start true
skills|haiku|skills install "$WORK/files/haiku"
channel-listener|[0-9]|channel-listener submit hi
mcp-bridge|added|mcp-bridge add "s$$" -- true
kumi|llm|kumi
kumi|llm|kumi tools
llm|changed|kumi call llm --args "{\"prompt\":\"hi\"}"
kumi|^$|kumi config set aliases.a mock/m
kumi|saved|kumi key set --store file groq <list
kumi|[Cc]all|kumi usage
'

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

run() {
	local folder status
	folder=$(mktemp -d "$WORK/job.XXXXXX")
	cp -R files/. "$folder"
	(cd "$folder" && under timeout 60 bash -c "$job") >"$folder.out" 2>"$folder.err" </dev/null
	status=$?
	if [ $status = 0 ]; then
		[[ $(<"$folder.out") =~ $result ]] || echo "$job: exit 0 with $(head -c 200 "$folder.out"); $(<"$folder.err")"
	elif [ $status -gt 4 ] || ! grep -qE "^$name: .*($cause)" "$folder.err" || grep -qE 'crashes.log|goroutine' "$folder.err"; then
		echo "$job: exit $status with $(<"$folder.err")"
	fi
}

HOME=$WORK/home-$hardship
mkdir -p "$HOME/.config/kumi"
cp "$CONFIG" "$HOME/.config/kumi"
while IFS='|' read -r name result job; do
	[ "$name" ] || continue
	for _ in $(seq "$([ "$hardship" = crowd ] && echo 20 || echo 1)"); do run & done
	wait
done <<<"$jobs"

# Nothing is left running, and no socket stays.
for _ in $(seq 100); do
	left=$(grep -lsz "^HOME=$HOME$" /proc/[0-9]*/environ | while read -r file; do readlink "${file%environ}exe"; done | grep -F "$BIN/"; find "$XDG_RUNTIME_DIR" -type s 2>/dev/null)
	[ "$left" ] || exit 0
	sleep 0.05
done
echo "left behind: $left"
