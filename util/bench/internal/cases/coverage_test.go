package cases

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kumi/lib/described"
	"kumi/lib/scripttest"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// elsewhere names the case that times what has no row in the table.
var elsewhere = map[string]string{
	"acp": "grow-steps", "agent-ui": "grow-steps", "web": "grow-steps", "configure": "configure", "doc-pdf": "doc-large",
	"kumi": "kumi-list", "kumi call": "kumi-call", "kumi doctor": "kumi-doctor", "kumi tools": "kumi-tools", "kumi usage": "kumi-usage",
	"llm-anthropic": "drivers-large", "llm-bedrock": "drivers-large", "llm-google": "drivers-large", "llm-ollama": "grow-text",
	"mcp-keeper": "grow-server", "mcp-bridge serve": "grow-result", "channel-listener run": "channel-memory",
	"mcp-bridge --rpc mcp.listen": "channel-memory", "mcp-bridge --rpc mcp.ack": "channel-memory",
	"chat --rpc watch": "web-open-long", "render --rpc draw": "grow-answer",
}

const (
	needsWeights = "it needs a model's weights, which are a download"
	onlyControl  = "it carries no input, and only steers other requests"
)

// untimed says why the rest has no case.
var untimed = map[string]string{
	"hands remove-bg": needsWeights, "MCP hands_remove_bg": needsWeights, "hands-onnx run": needsWeights,
	"hands-onnx setup": "it is a download", "hands-onnx check": "it needs the runtime that setup downloads",
	"llm-local": needsWeights, "llm-local list": needsWeights, "llm-local stop": needsWeights,
	"llm-local setup": "it is a download", "llm-local pull": "it is a download",
	"mcp-bridge login": "it is a login", "mcp-bridge logout": "it needs a login",
	"kumi config edit": "it waits for a person in an editor", "kumi key move": "it needs the desktop's keyring",
	"browse allow":        "it waits for a person to answer the agent's question",
	"mcp-bridge listen":   "it never ends; channel-memory times the request that it makes",
	"agent --rpc approve": onlyControl, "agent --rpc watch": onlyControl, "shell --rpc interrupt": onlyControl,
}

func TestEverythingIsTimed(t *testing.T) {
	offered, tools := everythingOffered(t)
	timed := map[string]bool{}
	for _, in := range inputs {
		for _, row := range in.rows {
			for _, way := range row.ways {
				timed[commandOf(way.name, offered)] = true
				for member := range gjson.Parse("{" + os.Expand(way.members, func(string) string { return "0" }) + "}").Map() {
					if _, takes := tools[way.name].Properties[member]; !takes {
						t.Errorf("%s takes no %q", way.name, member)
					}
				}
			}
		}
	}
	for _, name := range offered {
		switch excused := elsewhere[name] != "" || untimed[name] != ""; {
		case !timed[name] && !excused:
			t.Errorf("%s has no case; add a row to inputs, or a reason to untimed", name)
		case timed[name] && untimed[name] != "":
			t.Errorf("%s is timed; take it out of untimed", name)
		}
	}
	for name, by := range elsewhere {
		if _, err := Named([]string{by}); err != nil || !slices.Contains(offered, name) {
			t.Errorf("there is no %s, or no case %s", name, by)
		}
	}
}

// commandOf finds the longest command with which a way's name starts.
func commandOf(name string, commands []string) (longest string) {
	name = strings.NewReplacer(",", "", " -c copy", "").Replace(name) + " "
	for _, command := range commands {
		if strings.HasPrefix(name, command+" ") && len(command) > len(longest) {
			longest = command
		}
	}
	return longest
}

// everythingOffered lists each command, each request of an --rpc, and each tool of mcp-bridge serve.
func everythingOffered(t *testing.T) (names []string, tools map[string]described.InputSchema) {
	tools = map[string]described.InputSchema{}
	bin, home := scripttest.Bin(t), t.TempDir()
	output := func(stdin, program string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, program), args...)
		cmd.Dir, cmd.Stdin = home, strings.NewReader(stdin)
		cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "KUMI_OFFLINE=1", "KUMI_MODEL=openai/m"}
		printed, _ := cmd.Output() // what it printed is judged
		return printed
	}
	programs, err := os.ReadDir(bin)
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		if program.IsDir() || program.Name() == "kumi-commands" { // kumi gives its description
			continue
		}
		var description tool.Description
		if err := wire.Decode(output("", program.Name(), "--describe"), &description); err != nil {
			t.Fatalf("%s --describe: %v", program.Name(), err)
		}
		for _, command := range description.Commands {
			name := strings.Join(command.Command, " ")
			_, serves := command.Schema.Properties["rpc"]
			if serves {
				_, kinds, _ := strings.Cut(string(output(`{"type":"?","id":1}`+"\n", name, "--rpc")), "one of: ")
				if kinds, _, _ = strings.Cut(kinds, `"`); kinds == "" {
					t.Errorf("%s --rpc does not list its requests", name)
				}
				for kind := range strings.SplitSeq(kinds, ", ") {
					if kind != "cancel" {
						names = append(names, name+" --rpc "+kind)
					}
				}
			}
			if onlyServes := serves && len(command.Schema.Properties) <= 2; !onlyServes {
				names = append(names, name)
			}
			for _, offered := range described.Offered(command) {
				names = append(names, "MCP "+offered.Name)
				tools["MCP "+offered.Name] = offered.InputSchema(nil)
			}
		}
	}
	return names, tools
}

// Targets and the chart find rows by name.
func TestNames(t *testing.T) {
	rows := map[string]bool{}
	for _, c := range All {
		for _, entrant := range c.Entrants {
			if rows[c.Name+": "+entrant.Name] {
				t.Errorf("%s has two rows called %s", c.Name, entrant.Name)
			}
			rows[c.Name+": "+entrant.Name] = true
		}
	}
	for _, headline := range Headlines {
		for _, name := range append([]string{headline.Ours}, headline.Peers...) {
			for _, variant := range headline.Endings() {
				if !rows[headline.Case+": "+name+variant] {
					t.Errorf("%s has no row %s", headline.Case, name+variant)
				}
			}
		}
	}
}
