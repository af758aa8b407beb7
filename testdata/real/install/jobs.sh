#!/bin/bash
# Does what a user would with the kumi on PATH. The provider needs three answers "ours", then a command and an answer for the agent.
set -euxo pipefail
[[ $(id -u) != 0 ]]
cd "$(mktemp -d "$WORK/a project.XXXXXX")"
echo '<h1>Tea</h1>' >page.html

[[ $(kumi pack page.html | kumi llm 'whose?') == ours ]]
[[ $(kumi chat say -n 'whose?') == ours ]]
kumi call llm --args '{"prompt": "whose?"}' | grep '"text":"ours"'
[[ $(kumi agent -n --no-confirm -m 'convert it') == converted ]]
grep '^# Tea$' page.md
kumi mcp-bridge add mock -- mock-mcp
kumi mcp-bridge call mock echo message=hello | grep hello
kumi mcp-bridge stop
kumi mcp-bridge remove mock

# man and the shells find what was installed, with no setting.
man kumi llm | grep -e --list-models
fish -c 'complete -C "kumi agent --mode y"' | grep '^yolo'
bash -c '. /usr/share/bash-completion/bash_completion; _completion_loader kumi; complete -p kumi' | grep -e '-F _kumi'
