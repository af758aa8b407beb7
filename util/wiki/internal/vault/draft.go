package vault

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/wire"
)

// draft is a hidden file that is on its way to the disk.
type draft struct {
	name    string
	flusher files.Flusher
}

// Drafts are those of new pages, written ahead so that they wait for the disk together.
type Drafts map[content]*draft

type content struct{ file, text string }

// replace writes a file by write-then-rename. One that exists keeps its mode.
func (v *Vault) replace(file, text string) (err error) {
	if len(text) > wire.MaxAttachment {
		return fmt.Errorf("%s would be larger than the limit of %d MB; split it", file, wire.MaxAttachment>>20)
	}
	d := v.Drafts[content{file, text}]
	if delete(v.Drafts, content{file, text}); d == nil {
		d, err = v.startDraft(file, text)
	}
	if err = cmp.Or(err, d.flusher.Wait()); err == nil {
		err = v.root.Rename(d.name, file)
	}
	if err != nil {
		v.discard(d)
		return fmt.Errorf("cannot write %s: %w", file, Cause(err))
	}
	return nil
}

// startDraft returns one to discard also with an error.
func (v *Vault) startDraft(file, text string) (*draft, error) {
	d := &draft{name: path.Join(path.Dir(file), ".wiki-"+rand.Text())}
	if err := v.root.MkdirAll(path.Dir(file), dirs.DirMode); err != nil {
		return d, err
	}
	out, err := v.root.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, dirs.FileMode)
	if err != nil {
		return d, err
	}
	if info, err := v.root.Lstat(file); err == nil {
		_ = out.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	_, err = out.WriteString(text)
	d.flusher.Add(out)
	return d, err
}

func (v *Vault) discard(d *draft) { _, _ = d.flusher.Wait(), v.root.Remove(d.name) }

// DiscardDrafts removes those that no page has taken.
func (v *Vault) DiscardDrafts() {
	for _, d := range v.Drafts {
		v.discard(d)
	}
	clear(v.Drafts)
}
