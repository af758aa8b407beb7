// Package gguf tells two facts about a model from the header of its file.
//
// It searches the bytes, since to parse its way to a key it would have to decode the whole vocabulary.
package gguf

import (
	"bytes"
	"io"
	"os"
)

// SplittingKey names the way in which a model cuts text into words.
const SplittingKey = "tokenizer.ggml.pre"

const (
	// settingsSize covers a model's own settings, which come before its vocabulary.
	settingsSize = 64 << 10
	// vocabularySize covers the largest vocabulary, which SplittingKey follows.
	vocabularySize = 32 << 20
)

// Embeds reports whether the file is an embedding model: only such a one says how to pool its tokens into a vector.
func Embeds(path string) (bool, error) { return holds(path, settingsSize, ".pooling_type") }

// HasDefaultSplitting reports whether the file's SplittingKey is "default".
func HasDefaultSplitting(path string) (bool, error) {
	const typeAndLength = "\x08\x00\x00\x00\x07\x00\x00\x00\x00\x00\x00\x00"
	return holds(path, vocabularySize, SplittingKey+typeAndLength+"default")
}

func holds(path string, within int64, text string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, within))
	return bytes.Contains(header, []byte(text)), err
}
