package cases

import "kumi/util/bench/internal/chart"

var (
	modelPeers = []string{"aichat", "mods", "simonw/llm"}
	allFormats = []string{" pdf", " docx", " xlsx", " pptx", " html", " epub", " csv", " ipynb"}
)

// Headlines are what the chart shows.
var Headlines = []chart.Headline{
	{Case: "one-shot", Label: "llm: one answer, HTTP", Ours: "kumi", Peers: modelPeers},
	{Case: "https", Label: "llm: HTTPS, 30 ms away", Ours: "kumi", Peers: modelPeers},
	{Case: "stream", Label: "llm: 100,000 chunks", Ours: "kumi", Peers: modelPeers},
	{Case: "stdin", Label: "llm: 10 MB on stdin", Ours: "kumi", Peers: modelPeers},
	{Case: "each", Label: "llm --each: 10,000 lines", Ours: "kumi", Peers: []string{"xargs aichat"}},
	{Case: "agent", Label: "agent: 50 commands", Ours: "kumi", Peers: []string{"pi", "codex"}},
	{Case: "agent-4k", Label: "agent: 50 outputs of 4 KB", Ours: "kumi", Peers: []string{"pi", "codex"}},
	{Case: "agent-sandbox", Label: "agent: 50 commands, sandboxed", Ours: "kumi", Peers: []string{"codex"}},
	{Case: "pack", Label: "pack: Go's source", Ours: "pack", Peers: []string{"rg | cat", "repomix"}},
	{Case: "checkpoint", Label: "checkpoint: Go's source", Ours: "checkpoint", Peers: []string{"git add -A"}},
	{Case: "mcp", Label: "mcp-bridge: a call", Ours: "mcp-bridge", Peers: []string{"mcporter"}},
	{Case: "mcp-large", Label: "mcp-bridge: a result of 10 MB", Ours: "mcp-bridge", Peers: []string{"mcporter"}},
	{Case: "doc-small", Label: "doc: small file, worst format", Ours: "doc", Peers: []string{"markitdown"}, Variants: allFormats},
	{Case: "doc-large", Label: "doc: large file, worst format", Ours: "doc", Peers: []string{"markitdown"}, Variants: allFormats},
	{Case: "fetch-large", Label: "fetch: a long page", Ours: "fetch", Peers: []string{"markitdown"}},
	{Case: "hands-resize", Label: "hands resize: 12 megapixels", Ours: "hands", Peers: []string{"magick"}, Variants: []string{" 400", " 1000", " 2000"}},
}
