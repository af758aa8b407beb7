package cases

// Folders of the scratch home, from the workspace.
const (
	inData   = "../.local/share/kumi/"
	inConfig = "../.config/kumi/"
)

const (
	aCopy       = `cd "$DATA/conversations"; rm -rf copy other; cp -al long copy; `
	noOutputs   = "rm -rf outputs; "
	openCopy    = `open "conversation":"copy"`
	openLong    = `open "conversation":"long"`
	inWorkspace = `"cwd":"$WORK","mcpServers":[]`
	newSession  = "session/new " + inWorkspace
	promptByACP = `session/prompt "sessionId":"$SESSION","prompt":[{"type":"text","text":"go on"}]`
	promptByRPC = `prompt "text":"go on"`
	// changedByAgent leaves every file as "new", by a turn that found it "old".
	changedByAgent = "cp -r base/. src; chat rm edits || true; agent --session edits -m go; grep -q new src/$LAST.txt; "
	openPageAt     = `browse open "$URL/page" >outline; ref() { grep -o "e[0-9]* $1" outline | head -n 1 | cut -d ' ' -f 1 >ref; }; `
	pageByMCP      = `browse_open "url":"$URL/page"`
	aMemory        = `memory add --force "a fact of round $RANDOM" >id; `
	anAsleepJob    = "channel-listener submit --at 1h later >id; "
	someSettings   = `cp settings.toml "$CONFIG/config.toml"; `
	someServers    = `cp servers.json "$CONFIG/mcp.json"; `
	aKey           = "echo made-up-key | kumi key set --store file mock; "
	aShellThatAsks = `shell run --timeout 5 'read -r; cat text.md' || true; `
	// aFaultySchema shows that the request, which has no result, looks as far as the last field.
	aFaultySchema = `echo '{"type":"schema","id":1,"schema":'"$(sed 's|}}}$|,"$ref":"#/'$LAST'"}}}|' schema.json)}" | llm --rpc`
	// staleCheckpoints gives each checkpoint a twin that is due to go.
	staleCheckpoints = `cd "$DATA"/checkpoints/*/checkpoints; for id in ????????; do sed 's/"time":"..../"time":"2000/' $id >$(printf %08x $((++n))); done; grep -q '"2000-' 00000001; `
	aBusyShell       = `shell run --timeout 0.01 'until [ -e go ]; do sleep 0.01; done; rm go; cat text.md' || touch go; `
)

var (
	paragraphs = list("text.md", "", "$TEXT", "\n\n", "\n")
	aPage      = list("page.html", `<!doctype html><title>Page</title><body><input aria-label="Note"><button onclick="textContent = 'Clicked'" onmouseover="title = textContent = 'Hovered'">Press</button>`+
		`<select aria-label="Size"><option>small<option>large</select><main>`,
		`<h2>Part $MARK</h2><p>$HTML <a href="#$NEXT">next</a></p><table><tr><th>name<th>next<tr><td>$MARK<td>$NEXT</table><script>console.log("$MARK")</script>`, "\n", "</main>")
	servedPage = served("/page", "text/html; charset=utf-8", "page.html")
	noShells   = stopping("shell stop --all")
	isPNG      = then("head -c 4 outputs/*", has("PNG"))
	copyShown  = "chat show copy"
	spoken     = both(sent(every), then("cat outputs/*.wav", weighs(1000)))
)

// turn is an agent's turn, by each way in.
func turn(check check) row {
	return do(check, cli("agent -m go"), terminal("agent", "go on"), rpc("agent", "set", promptByRPC), acp(newSession, promptByACP), mcp("agent", `"message":"go on"`), inBrowser("a turn", sendMessage))
}

// inputs is the table. A client of MCP gets at most 1 MB and gives values of at most 120 KB, so some of its rows have smaller inputs.
var inputs = []input{
	{"steps", 30, "commands in one turn, in a context of 8,000 tokens", []maker{withBrowser, manySteps}, []row{
		turn(both(sent(has("step-$N-ran")), answered)),
	}},
	{"answer", 100, "sections of Markdown in one answer, a word a chunk", []maker{withBrowser,
		list("answer.md", "", "## $MARK\n\n$TEXT\n\n- **one** item\n- `another`\n\n```go\nfunc size() int { return 1 }\n```", "\n\n", "\n\n"+lastWords), replying("answer.md"),
	}, []row{
		turn(every),
		do(every, cli("llm go"), terminal("llm go", ""), rpc("llm", `generate "messages":[{"role":"user","content":"go"}]`), mcp("llm", `"prompt":"go"`), cli("chat say go"), terminal("chat", "go on")),
		do(every, cli("render --color answer.md"), rpc("render", `html "text":${@answer.md},"rich":true`), rpc("render", `rows "text":${@answer.md},"end":true,"width":100`)),
	}},
	{"text", 2000, "paragraphs of 200 bytes", []maker{paragraphs, noShells, answering("/v1/responses/input_tokens", "application/json", `{"input_tokens":123456}`),
		list("ollama", "", `{"message":{"role":"assistant","content":$JSON},"done":false}`, "\n", "\n"+`{"done":true,"done_reason":"stop"}`+"\n"), served("/api/chat", "application/x-ndjson", "ollama"),
		answering("/api/show", "application/json", `{"capabilities":["completion"],"model_info":{"general.architecture":"m","m.context_length":8192}}`),
	}, []row{
		do(asked, cli("llm <text.md"), rpc("llm", `generate "messages":[{"role":"user","content":${@text.md}}]`), mcp("llm", `"prompt":"go","stdin":${@text.md}`),
			cli("brain think @text.md"), cli("brain reflect @text.md"), cli("brain analyze @text.md"),
			cli("eyes summarize text.md"), mcp("eyes_summarize_document", `"source":"text.md"`),
			cli("agent -m @text.md"), rpc("agent", "set", `prompt "text":${@text.md}`), acp(newSession, `session/prompt "sessionId":"$SESSION","prompt":[{"type":"text","text":${@text.md}}]`)),
		do(both(sent(every), has("123456")), cli("llm --count -m counting/m <text.md"), rpc("llm", `count "model":"counting/m","messages":[{"role":"user","content":${@text.md}}]`)),
		do(every, cli("llm -m ollama/m go"), cli("eyes read text.md"), cli("shell run cat text.md")),
		do(last, rpc("shell", `run "command":"true"`, `run "command":"cat text.md"`), rpc("agent", "set", `run "command":"cat text.md"`),
			rpc("shell", `run "command":"read -r; cat text.md"`, `input "input":"\n"`), rpc("shell", `run "command":"sleep 0.02; cat text.md","timeout":0.001`, "wait"),
			inAgent("outside cat text.md")),
		after(aShellThatAsks, every, cli("shell send go")),
		after(aBusyShell, last, cli("shell wait")),
		after("job start -n log cat text.md; job wait log", every, cli("job log log")),
		after("job start -n end cat text.md", last, cli("job wait end")),
		after("job start -n in true; job wait in", then("job wait in >&2; job log in", every), cli("job start -n in cat <text.md")),
		after(`rm -rf "$DATA/wiki"`, then("wiki read Long", every), cli("wiki write Long <text.md"), rpc("wiki", `wiki.write "page":"Long","text":${@text.md}`), mcp("wiki_write", `"page":"Long","stdin":${@text.md}`)),
	}},
	{"note", 40, "paragraphs, few enough for one value of a tool's call, or to be spoken", []maker{paragraphs, speechService}, []row{
		do(asked, mcp("brain_think", `"problem":${@text.md}`), mcp("brain_reflect", `"analysis":${@text.md}`), mcp("brain_analyze_simple", `"input":${@text.md}`)),
		after("yes bisection | head -n $N >query", has("bisection"), cli("brain patterns $(<query)"), mcp("brain_patterns_info", `"query":${@query}`)),
		after(noOutputs, spoken, cli("mouth speak @text.md"), mcp("mouth_speak", `"text":${@text.md}`), cli("mouth narrate text.md"), mcp("mouth_narrate", `"text":${@text.md}`),
			cli("mouth customize --compare a,b @text.md"), mcp("mouth_customize", `"text":${@text.md},"compare":["a","b"]`)),
		after(noOutputs, both(sent(every), sent(answered), then("head -c 4 outputs/*", has("RIFF"))), cli("mouth explain text.md"), mcp("mouth_explain", `"code":${@text.md}`)),
		after("head -c $((10*N)) text.md >part", both(sent(has("mk000000z")), has("audio/wav")), rpc("mouth", `media.run "kind":"speech","text":${@part}`)),
	}},
	{"result", 300, "paragraphs, messages or parts of a page, few enough for a tool's result", []maker{paragraphs, longConversation, noShells,
		list("page.html", "<title>Page</title><main>", "<p>$HTML</p>", "\n", "</main>"), servedPage, running("wiki write Long <text.md"),
		list(inConfig+"skills/long/SKILL.md", "---\nname: long\ndescription: A long one.\n---\n", "$TEXT", "\n\n", "\n"),
	}, []row{
		do(every, mcp("chat_show", `"name":"long"`), mcp("doc", `"source":"page.html"`), mcp("fetch", `"url":["$URL/page"],"max":1000000`), mcp("eyes_read_document", `"source":"page.html"`),
			mcp("pack", `"path":["text.md"]`), mcp("shell_run", `"command":"cat text.md"`),
			cli("wiki read Long"), rpc("wiki", `wiki.read "page":"Long"`), mcp("wiki_read", `"page":"Long"`), cli("skills show long"), mcp("skills_show", `"name":"long"`)),
		after(aShellThatAsks, every, mcp("shell_send", `"text":"go"`)),
		after(aBusyShell, last, mcp("shell_wait", "")),
	}},
	{"records", 200, "records for a batch", []maker{
		list("rows.csv", "id,text\n", "$MARK,a ticket about $NEXT", "\n", "\n"), list("rows.jsonl", "", `{"id":"$MARK","text":$JSON}`, "\n", "\n"),
		list("lines.txt", "", "$TEXT", "\n", "\n"), list("texts.json", "[", "$JSON", ",", "]"),
		list("models.json", `{"data":[`, `{"id":"$MARK"}`, ",", "]}"), served("/v1/models", "application/json", "models.json"),
		list("voices.json", `{"system_voice":[`, `{"voice_id":"$MARK","description":[$JSON]}`, ",", "]}"), served("/v1/get_voice", "application/json", "voices.json"),
	}, []row{
		do(both(every, counts(lastWords)), cli("llm --csv {{text}} <rows.csv"), cli("llm --jsonl {{text}} <rows.jsonl")),
		do(both(sent(every), weighs(384*2)), cli("llm --embed -m mock/v <lines.txt"), rpc("llm", `embed "model":"mock/v","input":${<texts.json}`)),
		do(every, cli("llm --list-models mock/"), rpc("llm", `models "words":["mock/"]`), cli("mouth voices -m minimax"), mcp("mouth_voices", `"model":"minimax"`)),
	}},
	{"conversation", 500, "messages in one conversation", []maker{longConversation, running("chat export -f jsonl >long.jsonl")}, []row{
		do(every, cli("chat show"), cli("chat export"), cli("chat export -f html"), cli("chat export -f jsonl"), rpc("chat", openLong, "read"), rpc("chat", openLong, `tail "more":99999`),
			rpc("agent", openLong, "read"), acp(`session/load "sessionId":"long",`+inWorkspace)),
		do(asked, cli("chat generate"), rpc("chat", openLong, "generate")),
		do(has("long"), cli("chat path"), cli("chat search $LAST"), rpc("chat", openLong), rpc("agent", "set", openLong)),
		do(has("mk000000z"), cli("chat title")),
		do(has("$WORK"), cli("chat meta get workspace"), rpc("chat", openLong, `meta "key":"workspace"`)),
		after(`chat meta set key ""`, then("chat meta get key", has("value")), cli("chat meta set key value")),
		do(has("yolo"), acp(`session/resume "sessionId":"long",`+inWorkspace)),
		after(aCopy, asked, cli("chat -c copy say go"), cli("agent --session copy -m go"), terminal("chat -c copy", "go on"), terminal("agent --session copy", "go on"),
			rpc("agent", openCopy, promptByRPC), acp(`session/resume "sessionId":"copy",`+inWorkspace, `session/prompt "sessionId":"copy","prompt":[{"type":"text","text":"go on"}]`)),
		after(aCopy, both(sent(has("mk000000z")), answered), cli("chat -c copy retry"), rpc("chat", openCopy, "retry")),
		after(aCopy, then(`cat "$DATA"/conversations/copy/*-summary.md`, answered), cli("chat -c copy compact"), rpc("chat", openCopy, "compact"), rpc("agent", openCopy, "compact")),
		after(aCopy, then(copyShown, has("added")), cli("chat -c copy add user <<<added"), rpc("chat", openCopy, `add "message":{"role":"user","content":"added"}`)),
		after(aCopy, then(copyShown, lacks("$LAST")), cli("chat -c copy undo")),
		after(aCopy+`ls copy | grep user | head -n 1 >"$WORK/first"`, then(copyShown, lacks("$LAST")), rpc("chat", openCopy, `rewind "file":"${<first}"`)),
		after(aCopy+"chat -c copy undo", then(copyShown, every), cli("chat -c copy redo")),
		after(aCopy, then("chat show other", every), cli("chat fork other"), cli("chat import long.jsonl other")),
		after(aCopy, then("! chat path copy"), cli("chat rm copy"), acp(`session/delete "sessionId":"copy"`)),
	}},
	{"conversations", 500, "conversations", []maker{withBrowser, manyConversations, running("chat new first")}, []row{
		do(every, cli("chat list"), mcp("chat_list", "")),
		do(last, cli("chat search $LAST"), mcp("chat_search", `"term":["$LAST"]`), acp(`session/list "cwd":"$WORK"`), inBrowser("the list", listed)),
		do(has("conversations/"), cli("chat new")),
		do(has(`"ok":true`), cli("chat use first --json")),
	}},
	{"changes", 100, "files that one turn changes", []maker{files("base/$MARK.txt", "old $MARK\n"), commanding("sed -i s/old/new/ src/*")}, []row{
		after(changedByAgent, counts("+new"), cli("agent diff --session edits"), rpc("agent", `open "conversation":"edits"`, "diff")),
		after(changedByAgent, then("cat src/*", counts("old")), cli("agent undo --session edits"), rpc("agent", `open "conversation":"edits"`, "undo"), rpc("agent", `open "conversation":"edits"`, `rewind "turns":1`)),
		after(changedByAgent+"agent undo --session edits; grep -q old src/$LAST.txt", then("cat src/*", counts("new")), cli("agent redo --session edits"), rpc("agent", `open "conversation":"edits"`, "redo")),
	}},
	{"tree", 300, "files in a workspace", []maker{files("base/$MARK.txt", "old $MARK\n"), running("cp -r base src; checkpoint save >../id"), files("src/$MARK.txt", "new $MARK\n")}, []row{
		do(every, cli("pack base"), cli("sandbox -- ls base")),
		after("sed -i s/old/new/ src/*; cp ../id id", counts("+new"), cli("checkpoint diff $(<id)"), mcp("checkpoint_diff", `"id":["${<id}"]`)),
		after("sed -i s/old/new/ src/*", then("cat src/*", counts("old")), cli("checkpoint restore $(<../id)")),
		after(`mktemp -d >../fresh; cp -al base "$(<../fresh)"`, then(`cd "$(<../fresh)"; rm -r base; checkpoint diff`, every), cli(`checkpoint save --workspace "$(<../fresh)"`)),
	}},
	{"edits", 100, "files with one edit each", []maker{files("base/$MARK.txt", "old $MARK\n$TEXT\n"),
		list("reply", "", "src/$MARK.txt\n<<<<<<< TARGET\nold $MARK\n=======\nnew $MARK\n>>>>>>> REPLACE\n", "\n", ""), replying("reply"),
	}, []row{
		after("cp -r base/. src", then("cat src/*", counts("new mk")), cli("apply src/* <reply"), mcp("apply", `"stdin":${@reply}`), cli("edit -m go src"), mcp("edit", `"message":"go","file":["src"]`)),
	}},
	{"history", 10, "checkpoints, turns, jobs or steps of a plan", []maker{noShells, stopping("job stop --all 2>/dev/null"), list("marks", "", "$MARK", "\n", "\n"),
		list("found.json", `{"results":[`, `{"title":"$MARK","url":"https://example.com/$MARK","highlights":[$JSON]}`, ",", "]}"), served("/search", "application/json", "found.json"),
		list("skills.json", `{"skills":[`, `{"name":"$MARK","source":"example/skills"}`, ",", "]}"), served("/api/search", "application/json", "skills.json"),
		running(`for m in $(<marks); do echo $m >file; checkpoint save --label $m; job start -n $m true; done; job wait`), manyTurns,
	}, []row{
		do(last, cli("checkpoint list"), mcp("checkpoint_list", "")),
		after(staleCheckpoints, then(`cat "$DATA"/checkpoints/*/checkpoints/????????`, every, lacks(`"2000-`)), cli("checkpoint prune")),
		do(every, cli("job list"), cli("search -n $N go"), rpc("search", `search "query":"go","count":$N`), mcp("search", `"query":"go","count":$N`),
			cli("skills search --limit $N go"), mcp("skills_search", `"word":"go","limit":$N`), inAgent("plan set <marks"), inAgent("plan add <marks")),
		do(counts("[x]"), inAgent("plan done all <<<$(plan set <marks)")),
		do(every, inAgent("plan <<<$(plan set <marks)"), inAgent("plan show <<<$(plan set <marks)")),
		do(every, rpc("agent", `open "conversation":"turns"`, "turns")),
		after(`for m in $(<marks); do job start -n on-$m sleep 60; done`, then("job list", lacks("running")), cli("job stop --all")),
	}},
	{"shells", 3, "named shells", []maker{noShells, list("marks", "", "$MARK", "\n", "\n")}, []row{
		after(`for m in $(<marks); do shell run -n $m true; done`, every, cli("shell list"), mcp("shell_list", "")),
		after(`for m in $(<marks); do shell run -n $m true; done`, then("shell list", lacks("$LAST")), cli("shell stop --all"), mcp("shell_stop", `"name":"$LAST"`)),
	}},
	{"memory", 300, "memories", []maker{files(inData+"memory/user/$MARK.md", "$TEXT\n"), running("memory search go")}, []row{
		do(every, cli("memory list"), rpc("memory", `memory.list "asker":{"project":"$WORK"}`), mcp("memory_list", "")),
		do(last, cli("memory search $LAST"), rpc("memory", `memory.search "text":"$LAST","asker":{"project":"$WORK"}`), mcp("memory_search", `"query":"$LAST"`),
			cli("memory show $LAST"), rpc("memory", `memory.show "memory":"$LAST","asker":{"project":"$WORK"}`), mcp("memory_show", `"id":"$LAST"`)),
		after(`grep -rl zebra "$DATA/memory" | xargs rm -f`, then(`grep -r zebra "$DATA/memory"`),
			cli("memory add 'zebra stripes'"), rpc("memory", `memory.add "text":"zebra stripes","asker":{"project":"$WORK"}`), mcp("memory_add", `"text":"zebra stripes"`)),
		after(aMemory, then("memory show $(<id)", has("changed")),
			cli("memory update $(<id) changed"), rpc("memory", `memory.update "memory":"${<id}","text":"changed","asker":{"project":"$WORK"}`), mcp("memory_update", `"id":"${<id}","text":"changed"`)),
		after(aMemory, then("! memory show $(<id)"), cli("memory forget $(<id)"), rpc("memory", `memory.forget "memory":"${<id}","asker":{"project":"$WORK"}`), mcp("memory_forget", `"id":["${<id}"]`)),
	}},
	{"wiki", 500, "pages that link to each other, and to one", []maker{files(inData+"wiki/$MARK.md", "$TEXT\n\nSee [[$NEXT]] and [[Hub]].\n"), running("echo hub | wiki write Hub; wiki search go")}, []row{
		do(every, cli("wiki list"), rpc("wiki", "wiki.list"), mcp("wiki_list", ""), cli("wiki links Hub"), rpc("wiki", `wiki.links "page":"Hub"`), mcp("wiki_links", `"page":"Hub"`)),
		do(last, cli("wiki search $LAST"), rpc("wiki", `wiki.search "query":"$LAST"`), mcp("wiki_search", `"query":"$LAST"`)),
		do(both(sent(last), answered), cli("wiki ask $LAST"), mcp("wiki_ask", `"question":"$LAST"`)),
		after(`cd "$DATA/wiki"; rm -f B.md; echo moved >A.md; echo '[[A]]' >To.md`, then("wiki read To", has("[[B]]")), cli("wiki mv A B"), rpc("wiki", `wiki.mv "page":"A","to":"B"`), mcp("wiki_mv", `"page":"A","new":"B"`)),
		after(`echo gone >"$DATA/wiki/Gone.md"`, then("! wiki read Gone"), cli("wiki rm Gone"), rpc("wiki", `wiki.rm "page":"Gone"`), mcp("wiki_rm", `"page":["Gone"]`)),
		after(`rm -f "$DATA/wiki/New.md"`, then("wiki read New", has("added")), rpc("wiki", `wiki.add "page":"New","text":"added","source":"/new.txt"`)),
	}},
	{"sources", 50, "files to add to the wiki", []maker{files("book/$MARK.md", "$TEXT\n")}, []row{
		after(`rm -rf "$DATA/wiki"`, then("wiki list", every), cli("wiki add book"), mcp("wiki_add", `"source":["book"]`)),
	}},
	{"skills", 20, "skills", []maker{files("source/$MARK/SKILL.md", "---\nname: $MARK\ndescription: $JSON\n---\n$TEXT\n")}, []row{
		after("skills install --all --force ./source", every, cli("skills list"), mcp("skills_list", ""), cli("skills update")),
		after(`rm -rf "$CONFIG/skills"`, then("skills list", every), cli("skills install --all ./source")),
		after("skills install --all --force ./source", then("skills list", lacks("mk")), cli("skills remove $(ls source)")),
	}},
	{"queue", 30, "waiting jobs", []maker{list("marks", "", "$MARK", "\n", "\n"), running("for m in $(<marks); do channel-listener submit --at 1h $m; done")}, []row{
		do(every, cli("channel-listener status")),
		after("echo added$RANDOM$RANDOM >text", then("channel-listener status", has("${<text}")), cli("channel-listener submit --at 1h $(<text)")),
		after(anAsleepJob, then("channel-listener status $(<id)", has("cancelled")), cli("channel-listener cancel $(<id)")),
		after(`channel-listener submit now >id; channel-listener run >/dev/null 2>&1 & channel-listener wait $(<id); kill $!; wait`, answered, cli("channel-listener wait $(<id)")),
		after(anAsleepJob+"channel-listener cancel $(<id)", then("channel-listener status $(<id); channel-listener cancel $(<id) >&2", lacks("cancelled")), cli("channel-listener retry $(<id)")),
	}},
	{"settings", 50, "aliases, templates, servers, variables or fields of a schema", []maker{
		list("aliases", "[aliases]\n", `$MARK = "mock/$MARK"`, "\n", "\n"), running(`cat "$CONFIG/config.toml" aliases >settings.toml; mkdir -p project/.kumi; cp aliases project/.kumi/config.toml`),
		list("servers.json", `{"mcpServers":{`, `"$MARK":{"command":"true","args":["$MARK"]}`, ",\n", "}}"), files(inConfig+"prompts/$MARK.md", "$TEXT\n"),
		list("own.json", "{", `"$MARK":{"command":"true"}`, ",", "}"), list("schema.json", `{"type":"object","properties":{`, `"$MARK":{"type":"string"}`, ",", "}}"),
		list("variables", "", "$MARK=1", " ", ""), list("exports.json", "{", `"$MARK":"1"`, ",", "}"),
	}, []row{
		after(someSettings, every, cli("kumi config list"), rpc("agent", "set", "menu")),
		after(someSettings, last, cli("kumi config get aliases.$LAST"), rpc("llm", `resolve "model":"$LAST"`), rpc("agent", "set", `expand "name":"$LAST"`), rpc("agent", `set "model":"$LAST"`)),
		after(someSettings, has("mock"), rpc("hands", `media.resolve "kind":"image"`), rpc("mouth", `media.resolve "kind":"speech"`), rpc("eyes", `media.resolve "kind":"transcription"`)),
		after(someSettings, has("Exa"), rpc("search", `resolve "query":"go"`)),
		do(then(aFaultySchema, has(`"type":"error"`), last), rpc("llm", `schema "schema":${<schema.json}`)),
		after(`rm -f "$CONFIG/mcp.json"`, every, rpcThen("mcp-bridge", `mcp.define "mcp_servers":${<own.json}`, "mcp.servers")),
		do(every, rpc("shell", `run "command":"export ${<variables}"`, "state")),
		do(every, rpcThen("shell", `resume "dir":"$WORK","exports":${<exports.json}`, `run "command":"compgen -e mk"`)),
		after(someSettings, has("config.toml"), cli("kumi config path"), cli("kumi config init --json")),
		after(someSettings, then("kumi config get aliases.new", has("mock/new")), cli("kumi config set aliases.new mock/new")),
		after(someSettings, then("kumi config get agent.allow", has("make")), cli("kumi config add agent.allow make")),
		after(someSettings, then("! kumi config get aliases.$LAST"), cli("kumi config unset aliases.$LAST")),
		after(someSettings, has("PATH"), cli("kumi env")),
		after(someSettings, has("complete"), cli("kumi completion bash")),
		after(someSettings, has(".TH"), cli("kumi man llm")),
		after(aKey+"kumi key rm mock", then("kumi key list mock", has("file")), cli("kumi key set --store file mock <<<made-up-key")),
		after(aKey, has("file"), cli("kumi key list mock")),
		after(aKey, then("! kumi key rm mock"), cli("kumi key rm mock")),
		after(someServers, every, cli("mcp-bridge servers"), rpc("mcp-bridge", "mcp.servers"), cli("mcp-bridge definitions")),
		after(someServers, then("mcp-bridge definitions", every, has("added")), cli("mcp-bridge add added -- true"), cli("mcp-bridge edit $LAST -- true added")),
		after(someServers, then("mcp-bridge definitions", lacks("$LAST")), cli("mcp-bridge remove $LAST")),
		after(`rm -f "$CONFIG/mcp.json"`, then("mcp-bridge definitions", every), cli("mcp-bridge import servers.json")),
	}},
	{"project", 50, "servers in a project's settings", []maker{list(".kumi/mcp.json", `{"mcpServers":{`, `"$MARK":{"command":"true"}`, ",\n", "}}")}, []row{
		after("kumi trust --revoke || true", every, cli("kumi trust --yes")),
	}},
	{"server", 200, "tools, resources, prompts and parts of a result", []maker{mcpServer}, []row{
		after("mcp-bridge tools s", every, cli("mcp-bridge tools s"), rpc("mcp-bridge", `mcp.tools "server":"s"`), cli("mcp-bridge call s $LAST"), rpc("mcp-bridge", `mcp.call "server":"s","name":"$LAST"`),
			cli("mcp-bridge resources s"), rpc("mcp-bridge", `mcp.resources "server":"s"`), rpc("mcp-bridge", `mcp.templates "server":"s"`),
			cli("mcp-bridge read s note:all"), rpc("mcp-bridge", `mcp.read "server":"s","name":"note:all"`),
			cli("mcp-bridge prompts s"), rpc("mcp-bridge", `mcp.prompts "server":"s"`), cli("mcp-bridge prompt s $LAST"), rpc("mcp-bridge", `mcp.prompt "server":"s","name":"$LAST"`),
			cli("mcp-bridge instructions s"), rpc("mcp-bridge", `mcp.greet "server":"s"`)),
		after("mcp-bridge tools s", last, cli("mcp-bridge describe s $LAST"), rpc("mcp-bridge", `mcp.describe "server":"s","name":"$LAST"`)),
		after("mcp-bridge tools s", has("canned"), rpc("mcp-bridge", `mcp.introduce "timeout":5`)),
		after("mcp-bridge tools s; : >../canned/heard", then("for _ in {1..100}; do grep -q $LAST ../canned/heard || sleep 0.02; done; cat ../canned/heard", every),
			cli("mcp-bridge notify s notifications/note @../canned/prompts/list"), rpc("mcp-bridge", `mcp.notify "server":"s","name":"notifications/note","arguments":${<../canned/prompts/list}`)),
		after(`mkdir -p "$DATA/mcp/inbox"; for id in $(seq 1700000000000000001 $((1700000000000000000+N))); do echo '{"id":"'$id'","server":"s"}' >"$DATA/mcp/inbox/$id.json"; echo $id; done >ids`,
			then(`ls "$DATA/mcp/inbox"`, lacks(".json")), cli("mcp-bridge ack $(<ids)")),
		after("mcp-bridge tools s", then("mcp-bridge servers", has("stopped")), cli("mcp-bridge stop s")),
	}},
	{"page", 50, "parts of a web page, each with a link and a table", []maker{withBrowser, aPage, servedPage, answering("/other", "text/html", "<title>Other</title>"),
		stopping("browse close"), running(openPageAt),
	}, []row{
		do(every, cli("doc page.html"), cli("fetch --max 10000000 $URL/page")),
		after(openPageAt, has("mk000000z"), cli("browse open $URL/page")),
		after(openPageAt, every, cli("browse read --max 10000000"), cli("browse eval document.body.innerText"), cli("browse dump $URL/page")),
		after(openPageAt, last, cli("browse console")),
		after(openPageAt, has("Page"), cli("browse tabs")),
		after(openPageAt+"ref button", has("Clicked"), cli("browse click $(<ref)"), cli("browse press --element $(<ref) Enter")),
		after(openPageAt+"ref button", has("Hovered"), cli("browse hover $(<ref)")),
		after(openPageAt+"ref textbox", has("typed"), cli("browse type $(<ref) typed")),
		after(openPageAt+"ref '[a-z]* .Size'", has("large"), cli("browse select $(<ref) large")),
		after(openPageAt, then("browse eval 'scrollY > innerHeight'", has("true")), cli("browse scroll bottom")),
		after(openPageAt, has("not changed"), cli("browse wait $LAST")),
		after(openPageAt+"browse open $URL/other", has("mk000000z"), cli("browse back")),
		after("browse open $URL/other; "+openPageAt+"browse back", has("mk000000z"), cli("browse forward")),
		after(noOutputs+openPageAt, isPNG, cli("browse screenshot"), cli("hands screenshot --mode viewport $URL/page")),
		after(noOutputs+openPageAt, then("doc outputs/*", every), cli("browse pdf")),
		after(openPageAt, then("! browse read"), cli("browse close")),
		// Each server starts a browser of its own, whose first references are the page's controls.
		do(has("mk000000z"), mcp("browse_open", `"url":"$URL/page"`), mcp("browse_back", "", pageByMCP, `browse_open "url":"$URL/other"`)),
		do(every, mcp("browse_read", `"max":1000000`, pageByMCP), mcp("browse_eval", `"js":"document.body.innerText"`, pageByMCP)),
		do(last, mcp("browse_console", "", pageByMCP)),
		do(has("Page"), mcp("browse_tabs", "", pageByMCP)),
		do(has("Clicked"), mcp("browse_click", `"ref":"e2"`, pageByMCP), mcp("browse_press", `"element":"e2","key":["Enter"]`, pageByMCP)),
		do(has("typed"), mcp("browse_type", `"ref":"e1","text":"typed"`, pageByMCP)),
		do(has("large"), mcp("browse_select", `"ref":"e3","option":["large"]`, pageByMCP)),
		do(has("scrolled to"), mcp("browse_scroll", `"where":"bottom"`, pageByMCP)),
		do(has("not changed"), mcp("browse_wait", `"text":"$LAST"`, pageByMCP)),
		after(noOutputs, isPNG, mcp("browse_screenshot", "", pageByMCP), mcp("hands_screenshot_viewport", `"url":"$URL/page"`),
			mcp("hands_screenshot_fullpage", `"url":"$URL/page","viewport-width":400`), mcp("hands_screenshot_element", `"url":"$URL/page","selector":"table"`)),
	}},
	{"photo", 600, "thousand pixels", []maker{photograph}, []row{
		after(noOutputs, both(pictured(1), isPNG), cli("hands mask --mask photo.jpg photo.jpg"), mcp("hands_mask_image", `"image":"photo.jpg","mask":"photo.jpg"`)),
		after(noOutputs, pictured(1), cli("hands gen-image sky"), mcp("hands_gen_image", `"prompt":"sky"`)),
		after(noOutputs, pictured(0.5), cli("hands crop --width $HALF photo.jpg"), mcp("hands_crop_image", `"image":"photo.jpg","width":$HALF`),
			cli("hands resize --scale 0.5 photo.jpg"), mcp("hands_resize_image", `"image":"photo.jpg","scale":0.5`)),
		after(noOutputs, pictured(0.75), cli("hands rotate --angle 90 photo.jpg"), mcp("hands_rotate_image", `"image":"photo.jpg","angle":90`)),
		after(noOutputs, both(sent(weighs(20)), pictured(1)), cli("hands edit-image -p sky photo.jpg"), mcp("hands_edit_image", `"image":"photo.jpg","prompt":"sky"`),
			cli("hands style-transfer -p ink photo.jpg"), mcp("hands_style_transfer", `"image":"photo.jpg","prompt":"ink"`),
			cli("hands compose photo.jpg photo.jpg"), mcp("hands_compose", `"image":["photo.jpg","photo.jpg"]`),
			cli("hands inpaint -p sky --mask photo.jpg photo.jpg"), mcp("hands_inpaint", `"image":"photo.jpg","mask":"photo.jpg","prompt":"sky"`)),
		after(noOutputs, pictured(1.5), cli("hands outpaint photo.jpg"), mcp("hands_outpaint", `"image":"photo.jpg"`)),
		do(has("${<photo.base64}"), rpc("hands", `media.run "kind":"image","text":"sky"`)),
		do(both(sent(has("data:image/jpeg")), answered), cli("eyes analyze photo.jpg"), mcp("eyes_analyze", `"source":"photo.jpg"`),
			cli("eyes compare photo.jpg photo.jpg"), mcp("eyes_compare", `"first":"photo.jpg","second":"photo.jpg"`), cli("eyes read photo.jpg")),
		do(has("data:image/jpeg"), inAgent("show photo.jpg")),
	}},
	{"recording", 120, "seconds of sound", []maker{withFFmpeg, recording}, []row{
		do(both(sent(weighs(2*sampleRate)), answered), cli("eyes listen talk.wav"), mcp("eyes_listen", `"source":"talk.wav"`),
			rpc("eyes", `media.run "kind":"transcription","inputs":[{"mime":"audio/wav","data":"${<talk.base64}"}]`)),
	}},
	{"media", 2000, "KB of sound or video from a service", []maker{mediaServices}, []row{
		after(noOutputs, then("cmp outputs/* sound"), cli("hands gen-music -p folk"), mcp("hands_gen_music", `"prompt":"folk"`), cli("hands gen-music-el folk"), mcp("hands_gen_music_el", `"prompt":"folk"`),
			cli("hands gen-sfx rain"), mcp("hands_gen_sfx", `"description":"rain"`)),
		after(noOutputs, then("cmp outputs/* video"), cli("hands gen-video rain"), mcp("hands_gen_video", `"prompt":"rain"`), cli("hands img-to-video still.jpg"), mcp("hands_img_to_video", `"image":"still.jpg"`)),
		after(`hands gen-video rain; ls -t "$DATA/hands" | head -n 1 >id; `+noOutputs, then("cmp outputs/* video"), cli("hands resume $(<id)"), mcp("hands_resume", `"id":"${<id}"`)),
	}},
}
