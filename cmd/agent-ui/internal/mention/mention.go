package mention

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kumi/lib/editor"
	"kumi/lib/wire"
)

// A mention is @PATH or @"PATH" at the start of a word.
var (
	whole      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s(])@(?:"([^"\n]+)"|(\S+))`) })
	unfinished = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s(])(@(?:"[^"\n]*|[^\s"]*))$`) })
)

// Typing returns the mention that text ends in, and the start of its path.
func Typing(text string) (mention, path string) {
	if found := unfinished().FindStringSubmatch(text); found != nil {
		return found[1], strings.TrimPrefix(found[1][1:], `"`)
	}
	return "", ""
}

// Of returns how a path is mentioned. That of a folder is left open, to go on with.
func Of(path string) string {
	opening, closing := "", ""
	if strings.ContainsAny(path, " \t") {
		opening, closing = `"`, `"`
	}
	if strings.HasSuffix(path, "/") {
		return "@" + opening + path
	}
	return "@" + opening + path + closing + " "
}

// IsMedia reports whether there is an image or a PDF at path.
func IsMedia(path string) bool {
	if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Attachments returns the images and PDFs that text mentions. Other files are
// left for the model to read in its shell, where secrets are hidden and masked.
func Attachments(text string) (attachments []wire.Attachment) {
	if !strings.Contains(text, "@") {
		return nil
	}
	seen := map[string]bool{}
	for _, found := range whole().FindAllStringSubmatch(text, -1) {
		path, err := filepath.Abs(editor.Path(found[1] + strings.TrimRight(found[2], ".,;:!?)")))
		if err == nil && !seen[path] && IsMedia(path) {
			seen[path], attachments = true, append(attachments, wire.Attachment{Path: path})
		}
	}
	return attachments
}
