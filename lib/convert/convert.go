// Package convert has doc turn a binary document into text.
//
// The readers stay in that program, so that no other pays for them at start-up.
package convert

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"kumi/lib/sibling"
)

// Applies reports whether content starts as a PDF, a ZIP archive or an OLE file does. Which document that is, if any, is for doc to say.
func Applies(start []byte) bool {
	for _, signature := range []string{"%PDF-", "PK\x03\x04", "\xd0\xcf\x11\xe0"} {
		if bytes.HasPrefix(start, []byte(signature)) {
			return true
		}
	}
	return false
}

// Result is the data of doc's envelope.
type Result struct {
	Text   string `json:"text"`
	Format string `json:"format"`
	// Kind says why the document was not read whole.
	Kind    string `json:"kind"`
	Missing []int  `json:"missing"`
	// Gaps is what doc has said of the Missing pages, each of which has a mark in Text.
	Gaps error `json:"-"`
}

// PageImage is a line of doc --images.
type PageImage struct {
	Page int    `json:"page"`
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

// Read returns a document's Markdown, under any flags of doc's. It is no error if only some pages are missing, but the user must be told of the Gaps.
func Read(ctx context.Context, name string, content []byte, flags ...string) (result Result, err error) {
	err = sibling.Call{Stdin: bytes.NewReader(content)}.Ask(ctx, &result, "doc", append(slices.Clip(flags), "--name="+name, "-")...)
	// A NUL would make the text binary again.
	result.Text = strings.ReplaceAll(result.Text, "\x00", "")
	if err != nil && len(result.Missing) > 0 && result.Text != "" {
		result.Gaps, err = err, nil
	}
	return result, err
}
