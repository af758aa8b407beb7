#!/bin/sh
# Shows a pipeline, a conversation and an agent task, answered by a real model.
# Usage: demo.sh BIN, where BIN is the folder of kumi's programs.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1/llm" ]; then
	echo "demo: the folder of kumi's programs is missing; run make demo" >&2
	exit 2
fi
PATH=$(cd "$1" && pwd):$PATH

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ] && [ "${TERM:-dumb}" != dumb ]; then
	bold=$(printf '\033[1m') plain=$(printf '\033[0m')
fi

note() { printf '\n# %s\n' "$*"; }

# What is shown is what runs.
show() {
	printf '%s$ %s%s\n' "$bold" "$1" "$plain"
	eval "$1" </dev/null
}

# pull gets a local model, and the importer if the model turns out to need it.
pull() {
	status=0
	llm-local pull "$1" >/dev/null || status=$?
	[ "$status" -eq 4 ] || return "$status"
	llm-local setup --importer >/dev/null && llm-local pull "$1" >/dev/null
}

use_local_default() {
	note "No key and no Ollama, so a model will run on this machine. It is downloaded once."
	llm-local setup >/dev/null
	KUMI_MODEL=local/default
	pull "$KUMI_MODEL" && return
	[ "$status" -eq 3 ] || exit "$status"
	KUMI_MODEL=local/smollm2-1.7b
	note "The default model cannot be had, so this falls back to $KUMI_MODEL, which is much weaker."
	llm-local setup --importer >/dev/null
	pull "$KUMI_MODEL"
}

find_model() {
	if ! request=$(llm --dry-run -n hi 2>"$scratch/why"); then
		grep -q 'no model is set' "$scratch/why" || { cat "$scratch/why" >&2 && exit 3; }
		use_local_default
		return
	fi
	KUMI_MODEL=$(printf '%s\n' "$request" | grep -o '"model": *"[^"]*"' | head -n 1 | cut -d '"' -f 4)
	case $KUMI_MODEL in
	local/*)
		llm-local setup >/dev/null
		pull "$KUMI_MODEL"
		;;
	esac
}

scratch=$(mktemp -d "${TMPDIR:-/tmp}/kumi-demo.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

find_model
case $KUMI_MODEL in
local/smollm2-*)
	# A model this small often botches a tool call when it samples.
	export KUMI_CONFIG="$scratch/config.toml"
	printf '[providers.local]\nparams = { temperature = 0 }\n' >"$KUMI_CONFIG"
	;;
esac
# The demo's conversations stay out of the user's own.
export KUMI_MODEL XDG_DATA_HOME="$scratch/data"
mkdir "$scratch/work"
cd "$scratch/work"
cat >orders.csv <<'CSV'
item,quantity
green tea,12
rice,40
miso,7
CSV
note "The model is $KUMI_MODEL. Every answer below is its own, right or wrong."

note "1. A pipeline: llm reads stdin and writes stdout."
show 'cat orders.csv'
show 'cat orders.csv | llm "Which item has the largest quantity? Answer in one sentence." | tr a-z A-Z'

note "2. A conversation: a folder with one Markdown file for each message."
# shellcheck disable=SC2016 # show expands it
show 'export KUMI_CHAT=$(chat new)'
show 'chat say "My cat is called Miso. Greet her in one sentence."'
show 'chat say "What is my cat called?"'
# shellcheck disable=SC2016 # show expands it
show 'ls -1 "$KUMI_CHAT"'
unset KUMI_CHAT

note "3. An agent: the model works in a shell, and a command that does more than read waits for your yes."
status=0
show 'agent -n --max-steps 8 -m "Run cat orders.csv and tell me the quantity of miso."' || status=$?
if [ "$status" -eq 1 ]; then
	note "The agent did not finish, and its exit status says so."
	exit 1
elif [ "$status" -ne 0 ]; then
	exit "$status"
fi

note "To keep this: ./install.sh && kumi config set model $KUMI_MODEL"
