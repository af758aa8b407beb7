# shellcheck shell=bash disable=SC2016,SC2034 # the inner shells expand what is quoted, and the scripts use the variables
# Each program's main job, as NAME|RESULT|COMMAND, and what the hardships share.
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
agent|changed|agent -n --no-confirm --check true -m hi
shell|42|shell run -n "${PWD##*.}" "echo 42"; status=$?; shell stop "${PWD##*.}" 2>/dev/null; exit $status
checkpoint|[0-9a-z]|checkpoint save
checkpoint|tea|id=$(checkpoint save) && echo rice >>list && checkpoint restore "$id" && cat list
sandbox|^$|sandbox --write . -- mkdir -p made && rmdir made
render|tea|render --color list
doc|tea|doc table.csv
fetch|changed|fetch --raw "$MOCK"
memory|^[0-9a-z]+$|memory add "I drink tea"
wiki|page|wiki write "page-$$" <list
wiki|tea|wiki search --dir . tea
brain|changed|brain think why
eyes|changed|eyes analyze dot.png
hands|png|hands resize --width 2 dot.png
mouth|tea|mouth speak --dry-run -m openai tea
job|[0-9a-z]|job start true
skills|haiku|skills install "$ROOT/testdata/hardships/files/haiku"
channel-listener|[0-9]|channel-listener submit hi
mcp-bridge|added|mcp-bridge add "s$$" -- true
mcp-bridge|tea|mcp-bridge add "m$$" -- mock-mcp && mcp-bridge call "m$$" echo message=tea
kumi|llm|kumi
kumi|llm|kumi tools
llm|changed|kumi call llm --args "{\"prompt\":\"hi\"}"
kumi|^$|kumi config set "aliases.a$$" mock/m
kumi|saved|kumi key set --store file groq <list
kumi|[Cc]all|kumi usage
'

PATH=$PATH:$ROOT/testdata/hardships

under() { "$@"; }

new_home() {
	HOME=$1
	mkdir -p "$HOME/.config/kumi"
	{ cat "$CONFIG" && printf '[mcp]\nidle = 1\n[browse]\nidle = 3\n'; } >"$HOME/.config/kumi/config.toml"
}

new_folder() {
	folder=$(mktemp -d "$WORK/job.XXXXXX")
	cp -R "$ROOT/testdata/hardships/files/." "$folder"
}

# run prints what went wrong, unless $job does all of its work in $folder, or fails with a line of its own that matches $cause.
# shellcheck disable=SC2154 # the caller sets them
run() {
	local status
	(cd "$folder" && under timeout 60 bash -c "$job") >"$folder.out" 2>"$folder.err" </dev/null
	status=$?
	if [ $status = 0 ]; then
		[[ $(<"$folder.out") =~ $result ]] || echo "$job: exit 0 with $(head -c 200 "$folder.out"); $(<"$folder.err")"
	elif [ $status -gt 4 ] || ! grep -qE "^$name: .*($cause)" "$folder.err" || grep -qE 'crashes.log|goroutine' "$folder.err"; then
		echo "$job: exit $status with $(<"$folder.err")"
	fi
}

# left_behind prints the programs that stay running with a home that matches $1, and the sockets that stay.
left_behind() {
	local left
	for _ in $(seq 300); do
		left=$(grep -lsz "^HOME=$1$" /proc/[0-9]*/environ | while read -r file; do readlink "${file%environ}exe"; done | grep -F -e "$BIN/" -e chrom -e llama-server; find "$XDG_RUNTIME_DIR" -type s 2>/dev/null)
		[ "$left" ] || return 0
		sleep 0.05
	done
	echo "left behind: $left"
}
