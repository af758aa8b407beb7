// Package suite knows which programs a user runs.
//
// The lines are written out, since asking forty programs takes a tenth of a
// second. A test holds each to what its program says of itself.
package suite

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/sibling"
)

// PluginPrefix begins the name of a program on PATH that kumi runs as one of its own.
const PluginPrefix = "kumi-"

// Tool is what can follow kumi on a command line.
type Tool struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	// Description is a plugin's path, since a listing runs nobody else's program.
	Description string `json:"description"`
}

// The groups, in the order in which they are listed.
const (
	models  = "Models"
	agents  = "The agent"
	sources = "Files, the web and knowledge"
	media   = "Media"
	shells  = "Commands"
	// Setup also has kumi's own commands.
	Setup   = "kumi itself"
	plugins = "On PATH"
)

var programs = []Tool{
	{"llm", models, "ask a model, and stream the answer"},
	{"chat", models, "keep conversations as folders of Markdown"},
	{"edit", models, "have a model change files"},
	{"brain", models, "think a problem through, review reasoning, and look up ways to reason"},
	{"llm-local", models, "run models on this machine, with no account"},
	{"agent", agents, "have a model do a task in a lasting shell"},
	{"web", agents, "use conversations and the agent in a browser"},
	{"acp", agents, "put the agent into an editor that speaks the Agent Client Protocol"},
	{"channel-listener", agents, "have the agent answer chat messages and do queued jobs"},
	{"mcp-bridge", agents, "use MCP servers from the shell, and serve kumi's commands as MCP tools"},
	{"skills", agents, "list, show and install Agent Skills"},
	{"pack", sources, "write files as one prompt"},
	{"apply", sources, "make the edits in a model's reply: all of them, or none"},
	{"doc", sources, "print a document as Markdown"},
	{"render", sources, "draw Markdown on a terminal, as it arrives"},
	{"fetch", sources, "print a web page's main content, or a document at a URL, as Markdown"},
	{"search", sources, "search the web"},
	{"browse", sources, "drive a real browser, which stays open between commands"},
	{"memory", sources, "keep short facts, and find them again"},
	{"wiki", sources, "keep, search and ask Markdown pages and documents"},
	{"eyes", media, "have a model look at images and videos, read documents and listen to recordings"},
	{"hands", media, "make and change images, video and sound"},
	{"mouth", media, "speak text"},
	{"shell", shells, "run commands in a bash that keeps its directory, variables and jobs"},
	{"job", shells, "run commands in the background, each with its own log and status"},
	{"sandbox", shells, "run a command that writes only here, reads no credentials and has no network"},
	{"checkpoint", shells, "save the state of a workspace, and take changes back"},
	{"configure", Setup, "set up a model, keys, the agent, MCP servers and skills"},
}

// Programs returns those that are installed, less drivers, helpers and what works only in the agent's shell.
func Programs() []Tool {
	return slices.DeleteFunc(slices.Clone(programs), func(program Tool) bool {
		_, err := sibling.Path(program.Name)
		return err != nil
	})
}

// Plugins returns each kumi-NAME on PATH, in the order of their names, whether or not kumi has a NAME of its own.
func Plugins() (found []Tool) {
	var files []string
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if dir, err := os.Open(folder + "/"); err == nil {
			names, _ := dir.Readdirnames(-1)
			_ = dir.Close()
			files = append(files, slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, PluginPrefix) })...)
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		name := strings.TrimPrefix(file, PluginPrefix)
		if path, isPlugin := Plugin(name); isPlugin {
			found = append(found, Tool{name, plugins, path})
		}
	}
	return found
}

// Plugin returns where the kumi-NAME is that PATH leads to. One in a relative folder does not count.
func Plugin(name string) (path string, found bool) {
	path, err := exec.LookPath(PluginPrefix + name)
	return path, err == nil && IsName(name) && PluginPrefix+name != sibling.KumiCommands
}

// IsName tells what may name a program from an option or a path.
func IsName(word string) bool {
	return word != "" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "/")
}
