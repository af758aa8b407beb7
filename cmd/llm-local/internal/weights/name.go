package weights

import (
	"os"
	"path/filepath"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

const ggufSuffix = ".gguf"

// shortNames are listed in this order.
var shortNames = []struct {
	name, source string
	embeds       bool
}{
	// It calls tools, does not think aloud first, and leaves room on a laptop of 8 GB.
	{"default", "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M", false},
	{"qwen3-1.7b", "unsloth/Qwen3-1.7B-GGUF:Q4_K_M", false},
	{"qwen3-0.6b", "unsloth/Qwen3-0.6B-GGUF:Q4_K_M", false},
	{"smollm2-1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct:Q8_0", false},
	{"smollm2-360m", "HuggingFaceTB/SmolLM2-360M-Instruct:F16", false},
	{"smollm2-135m", "HuggingFaceTB/SmolLM2-135M-Instruct:F16", false},
	{"minilm", "sentence-transformers/all-MiniLM-L6-v2:F16", true},
}

// source is a repository on the hub, and optionally one of its quantisations.
type source struct{ repo, quant string }

func parseSource(model string) (source, error) {
	var names []string
	for _, short := range shortNames {
		names = append(names, short.name)
		if short.name == model {
			model = short.source
		}
	}
	repo, quant, hasQuant := strings.Cut(model, ":")
	owner, name, _ := strings.Cut(repo, "/")
	if !isPlain(owner) || !isPlain(name) || hasQuant && !isPlain(quant) {
		return source{}, exit.Errorf(exit.Config, "no local model is called %.100q; use OWNER/REPO[:QUANT], a .gguf file, or one of: %s",
			model, strings.Join(names, ", "))
	}
	return source{repo, quant}, nil
}

// isPlain reports whether name can be a file's name, and nothing more than that.
func isPlain(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-", r)
	})
}

func (s source) dir() (string, error) { return dirs.Cache("models", s.repo) }

func ownFile(path string) (string, error) {
	path, err := filepath.Abs(dirs.Expand(path)) // the shell leaves the tilde of local/~/… alone
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", exit.Errorf(exit.Config, "there is no file %s; give a path as local/./FILE.gguf or local//FOLDER/FILE.gguf", path)
	}
	return path, nil
}
