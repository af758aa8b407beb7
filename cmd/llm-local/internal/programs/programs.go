// Package programs finds and installs the other people's programs that local models need.
package programs

import (
	"context"
	"os/exec"
	"path/filepath"

	"kumi/lib/exit"
	"kumi/lib/runtimes"
)

// Program is an executable, and the package that holds it.
type Program struct {
	name, purpose string
	// pkg is the same at conda-forge and Homebrew.
	pkg   string
	setup string
}

// The programs. Each package gets a prefix of its own: installed together, Ollama
// loads llama.cpp's libraries and aborts.
var (
	Server   = Program{"llama-server", "runs local models", "llama.cpp", "llm-local setup"}
	Importer = Program{"ollama", "converts safetensors to GGUF", "ollama", "llm-local setup --importer"}
	Rewriter = Program{"llama-quantize", "corrects a converted model's tokenizer", "llama.cpp", "llm-local setup --importer"}
)

// Find returns the program's path. One on PATH wins, since it may have been
// built for this machine's GPU.
func (p Program) Find() (string, error) {
	if path, err := exec.LookPath(p.name); err == nil {
		return path, nil
	}
	link, err := p.from().Prefix()
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(link, "bin", p.name))
	if err != nil {
		return "", exit.Errorf(exit.Missing, "%s, which %s, is not installed; run `%s`", p.name, p.purpose, p.setup)
	}
	return path, nil
}

// Install returns the program's path, and installs it first if it is missing.
func (p Program) Install(ctx context.Context, offline bool) (string, error) {
	return p.from().Install(ctx, offline, p.Find)
}

func (p Program) from() runtimes.Package {
	return runtimes.Package{Name: p.pkg, Setup: p.setup, Otherwise: "put a " + p.name + " of your own on PATH"}
}
