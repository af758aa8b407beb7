package transcript

import (
	"cmp"
	"path/filepath"
	"sync"

	"kumi/lib/wire"
)

// Attachments knows where chat keeps the files that pages have been told of. It is safe for concurrent use.
type Attachments struct{ paths sync.Map }

// Path returns where a file is.
func (a *Attachments) Path(file string) (path string, known bool) {
	found, _ := a.paths.Load(file)
	path, known = found.(string)
	return path, known
}

func (a *Attachments) add(stored []wire.Attachment) (named []Attachment) {
	for _, attachment := range stored {
		shown := Attachment{Name: cmp.Or(attachment.Name, attachment.URL, "attachment"), MIME: attachment.MIME}
		if attachment.Path != "" {
			shown.File = filepath.Base(attachment.Path)
			a.paths.Store(shown.File, attachment.Path)
		}
		named = append(named, shown)
	}
	return named
}
