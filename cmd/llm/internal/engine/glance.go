package engine

import (
	"strings"

	"kumi/lib/tokens"
)

// A glance reads so many windows of so many bytes, evenly spread.
const windows, windowSize = 16, 512

// glance estimates the tokens of JSON strings or plain text in a fixed time. It is for
// the ledger, which must not make a large call slower for a provider's silence on usage.
func glance[T ~string | ~[]byte](texts ...T) int {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	stride := max(windowSize, size/windows)
	var sample strings.Builder
	at := 0
	for _, text := range texts {
		// A window that starts in one text goes on in the next.
		for from := -(at % stride); from < len(text); from += stride {
			sample.WriteString(string(text[max(0, from):min(len(text), max(0, from+windowSize))]))
		}
		at += len(text)
	}
	plain := sample.String()
	if strings.Contains(plain, `\`) {
		plain = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(plain)
	}
	return tokens.Estimate(plain) * size / max(1, sample.Len())
}
