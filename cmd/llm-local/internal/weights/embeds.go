package weights

import (
	"bytes"
	"io"
	"os"
)

// headerSize covers a GGUF file's own settings, which come before its vocabulary.
const headerSize = 64 << 10

// Embeds reports whether the GGUF file at path is an embedding model: only
// such a one says how to pool its tokens into a vector.
func Embeds(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header, _ := io.ReadAll(io.LimitReader(file, headerSize))
	return bytes.Contains(header, []byte(".pooling_type"))
}
