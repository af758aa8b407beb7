package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

// owners names the only programs that may be built with a library, since it does their job or costs every start.
var owners = map[string][]string{
	"github.com/sashabaranov/go-openai":      {"llm", "bench"},
	"github.com/aws/aws-sdk-go-v2":           {"llm-bedrock"},
	"github.com/modelcontextprotocol/go-sdk": {"mcp-keeper"},
	"github.com/coder/acp-go-sdk":            {"acp"},
	"github.com/alecthomas/chroma":           {"render"},
	"github.com/yuin/goldmark/renderer":      {"render"},
	"github.com/xuri/excelize":               {"doc"},
	"github.com/klippa-app/go-pdfium":        {"doc-pdf"},
	"github.com/zalando/go-keyring":          {"kumi-commands"},
	"filippo.io/age":                         {"kumi-commands"},
	"modernc.org/sqlite":                     {"memory", "wiki"},
	"github.com/creack/pty":                  {"shell", "configure", "bench"},
	"github.com/chromedp":                    {"bench"},
	"github.com/rogpeppe/go-internal":        {"bench"},
	"kumi/lib/scripttest":                    {},
}

// TestImportRules holds the code to the rules of docs/architecture.md.
func TestImportRules(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{.Name}} {{join .Deps " "}}`, "./...")
	list.Dir = scripttest.Root()
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	within := func(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }
	homeOf := func(pkg string) string { return path.Join(append(strings.Split(pkg, "/"), "", "")[:3]...) }
	usedBy, used := map[string][]string{}, map[string]bool{}
	var libraries []string
	for line := range strings.Lines(string(listed)) {
		fields := strings.Fields(line)
		pkg, isProgram := fields[0], fields[1] == "main"
		if within(pkg, "kumi/lib") && !within(pkg, "kumi/lib/scripttest") {
			libraries = append(libraries, pkg)
		}
		for _, dep := range fields[2:] {
			if (within(dep, "kumi/cmd") || within(dep, "kumi/util")) && homeOf(dep) != homeOf(pkg) {
				t.Errorf("%s imports %s; run that program, or move what both need to lib", pkg, dep)
			}
			if !isProgram {
				continue
			}
			usedBy[dep] = append(usedBy[dep], pkg)
			for library, programs := range owners {
				if used[library] = used[library] || within(dep, library); within(dep, library) && !slices.Contains(programs, path.Base(pkg)) {
					t.Errorf("%s is built with %s, which is for %q alone", pkg, dep, programs)
				}
			}
		}
	}
	for _, library := range libraries {
		if len(usedBy[library]) < 2 {
			t.Errorf("only %q needs %s; move it there", usedBy[library], library)
		}
	}
	for library, programs := range owners {
		if len(programs) > 0 && !used[library] {
			t.Errorf("no program is built with %s, so its rule checks nothing", library)
		}
	}
}
