package convert

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/wire"
)

// PoolingFile says how a sentence-transformers model makes one vector of those of its tokens.
const PoolingFile = "1_Pooling/config.json"

// liftPooling moves those settings into the model's own, and lists them there:
// Ollama's converter needs them, and its client sends it no file from a subfolder.
func liftPooling(tensors string) error {
	const modules = `[{"type":"sentence_transformers.models.Pooling","path":"."},{"type":"sentence_transformers.models.Normalize"}]`
	settings := map[string]wire.JSON{}
	for _, name := range []string{PoolingFile, "config.json"} {
		content, err := os.ReadFile(filepath.Join(tensors, name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil {
			err = wire.Decode(content, &settings)
		}
		if err != nil {
			return fmt.Errorf("%s in %s is not readable: %w; choose a repository with GGUF files", name, tensors, err)
		}
	}
	merged, err := wire.Encode(settings)
	return errors.Join(err,
		os.WriteFile(filepath.Join(tensors, "config.json"), merged, dirs.FileMode),
		os.WriteFile(filepath.Join(tensors, "modules.json"), []byte(modules), dirs.FileMode),
		os.RemoveAll(filepath.Join(tensors, filepath.Dir(PoolingFile))))
}
