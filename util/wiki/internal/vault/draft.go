package vault

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/wire"
)

const draftPrefix = ".wiki-"

// draft is a hidden file that is on its way to the disk.
type draft struct {
	name    string
	flusher files.Flusher
}

// Drafts lie in a scratch folder, so a later run removes what a kill leaves.
// Those of new pages are written ahead, to wait for the disk together. The zero value is ready.
type Drafts struct {
	folder *files.Scratch
	of     map[content]*draft
}

type content struct{ file, text string }

// Discard removes those that no page has taken.
func (all *Drafts) Discard() {
	for _, d := range all.of {
		_ = d.flusher.Wait()
	}
	if all.folder != nil {
		all.folder.Remove()
	}
	*all = Drafts{}
}

func (all *Drafts) take(planned content) *draft {
	if all == nil {
		return nil
	}
	d := all.of[planned]
	delete(all.of, planned)
	return d
}

// draftIn leaves any trouble for replace to meet.
func (v *Vault) draftIn(all *Drafts, planned content) {
	if all.folder == nil {
		folder, err := files.NewScratch(v.Dir, draftPrefix)
		if err != nil {
			return
		}
		*all = Drafts{folder, map[content]*draft{}}
	}
	if all.of[planned] != nil {
		return
	}
	if d, err := v.startDraft(filepath.Base(all.folder.Path), planned); err == nil {
		all.of[planned] = d
	} else {
		v.discard(d)
	}
}

// replace writes a file by write-then-rename. One that exists keeps its mode.
func (v *Vault) replace(file, text string) error {
	if len(text) > wire.MaxAttachment {
		return fmt.Errorf("%s would be larger than the limit of %d MB; split it", file, wire.MaxAttachment>>20)
	}
	planned := content{file, text}
	d := v.Drafts.take(planned)
	if d == nil {
		var own Drafts
		defer own.Discard()
		v.draftIn(&own, planned)
		d = own.of[planned]
	}
	err := v.root.MkdirAll(path.Dir(file), dirs.DirMode)
	// The file's folder may be on another file system than the scratch folder, or the only one that can be written.
	if err == nil && (d == nil || v.install(d, file, nil) != nil) {
		beside, unwritten := v.startDraft(path.Dir(file), planned)
		err = v.install(beside, file, unwritten)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, Cause(err))
	}
	return nil
}

// install moves a draft to its file once it is on disk, or else discards it.
func (v *Vault) install(d *draft, file string, unwritten error) (err error) {
	if err = cmp.Or(unwritten, d.flusher.Wait()); err == nil {
		err = v.root.Rename(d.name, file)
	}
	if err != nil {
		v.discard(d)
	}
	return err
}

// startDraft returns one to discard also with an error.
func (v *Vault) startDraft(folder string, planned content) (*draft, error) {
	d := &draft{name: path.Join(folder, draftPrefix+rand.Text())}
	out, err := v.root.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, dirs.FileMode)
	if err != nil {
		return d, err
	}
	if info, err := v.root.Lstat(planned.file); err == nil {
		_ = out.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	_, err = out.WriteString(planned.text)
	d.flusher.Add(out)
	return d, err
}

func (v *Vault) discard(d *draft) { _, _ = d.flusher.Wait(), v.root.Remove(d.name) }
