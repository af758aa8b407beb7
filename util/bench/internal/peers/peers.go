// Package peers names the programs that kumi is measured against, and installs them.
//
// Their versions are pinned, so that a ratio changes only when kumi does.
package peers

import (
	"slices"
	"strings"

	"kumi/lib/exit"
)

// Peer is someone else's program.
type Peer struct {
	Name    string
	Version string
	// SettingsFile is a path below the home folder. Settings is its content,
	// with $BASE_URL for the provider.
	SettingsFile, Settings string

	source      source
	packageName string
	// slow is set where a peer takes long and no target depends on it.
	slow bool
}

// All is every peer.
var All = []*Peer{Aichat, Mods, LLM, Pi, Codex, Mini, Ripgrep, Repomix, MCPorter, MarkItDown, Curl, Magick, Everything}

// LeftOut returns the peers that are named, and with slow the slow ones too.
func LeftOut(names []string, slow bool) ([]*Peer, error) {
	var known []string
	var leftOut []*Peer
	for _, peer := range All {
		if peer != Everything {
			known = append(known, peer.Name)
		}
		if slow && peer.slow || slices.Contains(names, peer.Name) {
			leftOut = append(leftOut, peer)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, exit.Errorf(exit.Usage, "unknown peer %.60q; use one of: %s", name, strings.Join(known, ", "))
		}
	}
	return leftOut, nil
}

// Environment turns off what the settings files cannot: pi's telemetry and update check,
// and mini-swe-agent's first questions and download of prices.
var Environment = []string{"PI_OFFLINE=1", "PI_TELEMETRY=0", "MSWEA_CONFIGURED=true", "LITELLM_LOCAL_MODEL_COST_MAP=True"}

// The peers.
var (
	Aichat = &Peer{
		Name: "aichat", Version: "0.30.0", source: conda{}, packageName: "aichat",
		SettingsFile: ".config/aichat/config.yaml",
		Settings: `model: mock:m
clients: [{type: openai-compatible, name: mock, api_base: "$BASE_URL", models: [{name: m}]}]
`}
	Mods = &Peer{
		Name: "mods", Version: "1.8.1", slow: true, source: conda{}, packageName: "mods",
		SettingsFile: ".config/mods/mods.yml",
		Settings: `default-api: mock
default-model: m
apis: {mock: {base-url: "$BASE_URL", api-key: x, models: {m: {}}}}
`}
	LLM = &Peer{
		Name: "llm", Version: "0.28", slow: true, source: conda{}, packageName: "llm",
		SettingsFile: ".config/io.datasette.llm/extra-openai-models.yaml",
		Settings: `- {model_id: m, model_name: m, api_base: "$BASE_URL"}
`}
	Pi = &Peer{
		Name: "pi", Version: "0.73.1", source: npm{}, packageName: "@mariozechner/pi-coding-agent",
		SettingsFile: ".pi/agent/models.json",
		Settings: `{"providers":{"mock":{"baseUrl":"$BASE_URL","api":"openai-completions","apiKey":"x","models":[{"id":"m"}]}}}
`}
	Codex = &Peer{
		Name: "codex", Version: "0.177.4", slow: true, source: npm{}, packageName: "@openai/codex",
		SettingsFile: ".codex/config.toml",
		Settings: `model = "m"
model_provider = "mock"
model_providers.mock = {name = "mock", base_url = "$BASE_URL", wire_api = "responses"}
approval_policy = "never"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = {plugins = false, apps = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false}
`}
	// Mini is mini-swe-agent, which only bench tasks runs.
	Mini = &Peer{
		Name: "mini", Version: "2.4.6", source: pip{}, packageName: "mini_swe_agent",
		SettingsFile: ".config/mini-swe-agent/provider.yaml",
		Settings: `model: {model_name: openai/m, cost_tracking: ignore_errors, model_kwargs: {api_base: "$BASE_URL", api_key: x}}
`}
	Ripgrep  = &Peer{Name: "rg", Version: "15.2.0", source: conda{}, packageName: "ripgrep"}
	Repomix  = &Peer{Name: "repomix", Version: "1.19.0", source: npm{}, packageName: "repomix"}
	MCPorter = &Peer{Name: "mcporter", Version: "0.9.0", source: npm{}, packageName: "mcporter"}
	// MarkItDown reads HTML, EPUB, CSV and notebooks with no extra.
	MarkItDown = &Peer{Name: "markitdown", Version: "0.1.10", source: pip{}, packageName: "markitdown[pdf,docx,xlsx,pptx]"}
	Curl       = &Peer{Name: "curl", Version: "8.23.0", source: conda{}, packageName: "curl"}
	Magick     = &Peer{Name: "magick", Version: "7.1.2_27", source: conda{}, packageName: "imagemagick"}
	// Everything is no rival, but the server that MCP clients are measured on.
	Everything = &Peer{Name: "mcp-server-everything", Version: "2026.8.31", source: npm{}, packageName: "@modelcontextprotocol/server-everything"}
)
