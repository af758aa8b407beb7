package convert

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm-local/internal/gguf"
	"kumi/cmd/llm-local/internal/logtail"
	"kumi/cmd/llm-local/internal/programs"
	"kumi/lib/exit"
)

// splittings has llama.cpp's name for each way of cutting text into words, by its steps in tokenizer.json.
var splittings = map[string]string{`["ByteLevel"]`: "gpt-2", `["Digits","ByteLevel"]`: "smollm"}

// mendSplitting returns a GGUF file that cuts text as the model was trained to have it. Where Ollama does not
// know how, it writes a default that parts every space from the punctuation after it, and the model misreads code.
func mendSplitting(ctx context.Context, tensors, path string) (string, error) {
	tokenizer, _ := os.ReadFile(filepath.Join(tensors, "tokenizer.json"))
	step := gjson.GetBytes(tokenizer, "pre_tokenizer")
	steps := cmp.Or(step.Get("pretokenizers.#.type").Raw, step.Get("[type]").Raw)
	if !strings.Contains(steps, "ByteLevel") {
		return path, nil
	}
	if isDefault, err := gguf.HasDefaultSplitting(path); err != nil || !isDefault {
		return path, err
	}
	name, known := splittings[steps]
	if !known {
		return "", exit.Errorf(exit.Config, "the tokenizer in %s cannot be converted; delete that folder, and choose a repository with GGUF files", tensors)
	}
	rewriter, err := programs.Rewriter.Find()
	if err != nil {
		return "", err
	}
	mended := path + ".mended"
	if output, err := exec.CommandContext(ctx, rewriter, "--override-kv", gguf.SplittingKey+"=str:"+name, path, mended, "COPY").CombinedOutput(); err != nil {
		return "", cmp.Or(context.Cause(ctx), fmt.Errorf("%s could not rewrite the model (%w); check the space on the disk. It said:%s", rewriter, err, logtail.Text(string(output))))
	}
	return mended, nil
}
