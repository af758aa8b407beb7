#!/bin/bash
# Runs an upgrade, which is the arguments, while nobody has an agent at work, a named shell and an MCP server.
# The provider needs a command that waits for the file upgraded, and what is to follow.
set -euxo pipefail
as-user mkdir 'at work'
cd 'at work'
echo '<h1>Tea</h1>' >page.html
as-user kumi shell run -n old 'sleep 600 & echo $! >sleeper'
as-user kumi mcp-bridge add mock -- mock-mcp --pids pids
as-user kumi mcp-bridge tools mock
as-user kumi agent -n --no-confirm -m 'wait' >answer &
until [[ -e started ]]; do
	kill -0 $!
	sleep 0.1
done
before=$(stat -Lc %i "$(command -v kumi)")

"$@"

[[ $(stat -Lc %i "$(command -v kumi)") != "$before" ]]
touch upgraded
wait $!
grep '^finished$' answer
grep '^ours$' asked
kill -0 "$(<sleeper)"
as-user kumi mcp-bridge call mock echo message=hello | grep hello
as-user kumi shell stop old
as-user kumi mcp-bridge stop
as-user kumi mcp-bridge remove mock
