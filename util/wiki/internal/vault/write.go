package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/wire"
	"kumi/util/wiki/internal/page"
)

const trash = ".trash"

// Lock waits for the other writers. Each change below must be made under it.
func (v *Vault) Lock(ctx context.Context) (*os.File, error) { return files.Lock(ctx, v.Dir) }

// Write stores text as the page that a name means, or as a new one. Text with no front matter leaves the page its own.
func (v *Vault) Write(name, text string, appends bool) (changed wire.WikiChanged, err error) {
	if strings.TrimSpace(text) == "" {
		return changed, exit.Errorf(exit.Usage, "there is no text, so %q is left as it is; pipe the page in, or use wiki rm", name)
	}
	if !IsPage(name) && checkInside(name) == nil {
		if strings.HasSuffix(name, "/") {
			return changed, exit.Errorf(exit.Usage, "%q is a folder; add the page's name", name)
		}
		name += extension
	}
	all := v.files()
	file, err := newNames(all).one(name)
	if err != nil {
		return changed, err
	}
	if file == "" {
		return v.create(inKnownFolder(path.Clean(name), all), text)
	}
	return v.update(file, func(old string, unreadable error) (string, error) {
		if appends {
			return page.Joined(old, text), unreadable
		}
		if front, _ := page.Split(text); front != "" {
			return text, nil
		}
		front, _ := page.Split(old)
		return page.Joined(front, text), nil
	}, appends)
}

// inKnownFolder spells a path's folders as those that exist are spelt, since on macOS and Windows they are the same.
func inKnownFolder(file string, all []string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		prefix, depth, spelt := fold(folder)+"/", strings.Count(folder, "/")+1, ""
		for _, known := range all {
			if strings.HasPrefix(known, folder+"/") {
				return file
			}
			if strings.HasPrefix(fold(known), prefix) {
				spelt = strings.Join(strings.Split(known, "/")[:depth], "/")
			}
		}
		if spelt != "" {
			return spelt + file[len(folder):]
		}
	}
	return file
}

// checkFree refuses a path at which no file may be made.
func (v *Vault) checkFree(file string) error {
	if err := checkNew(file); err != nil {
		return err
	}
	if !v.Shows(file, false) {
		return fmt.Errorf("%s is hidden, or a .kumiignore lists it; choose another name", file)
	}
	part := ""
	for name := range strings.SplitSeq(file, "/") {
		part = path.Join(part, name)
		switch info, err := v.root.Lstat(part); {
		case err != nil:
		case info.Mode().Type() == fs.ModeSymlink:
			return fmt.Errorf("%s is a symlink, and none is followed; choose another name", part)
		case part == file || !info.IsDir():
			return fmt.Errorf("%s exists; choose another name", part)
		}
	}
	return nil
}

func (v *Vault) create(file, text string) (wire.WikiChanged, error) {
	if err := v.checkFree(file); err != nil {
		return wire.WikiChanged{}, err
	}
	return wire.WikiChanged{Path: file, Action: wire.WikiCreated}, v.replace(file, text)
}

// update replaces a page by what change makes of it. Unless that only adds to it, the trash gets a copy first.
func (v *Vault) update(file string, change func(old string, unreadable error) (string, error), onlyAdds bool) (changed wire.WikiChanged, err error) {
	old, mark, unreadable := v.load(file)
	text, err := change(old, unreadable)
	changed = wire.WikiChanged{Path: file, Action: wire.WikiAppended}
	switch {
	case err != nil:
		return changed, fmt.Errorf("cannot change %s: %w", file, Cause(err))
	case text == old:
		changed.Action = wire.WikiUnchanged
		return changed, nil
	case !onlyAdds:
		content, err := v.content(file)
		changed.Action, changed.Trash = wire.WikiReplaced, v.inTrash(file)
		if err == nil {
			err = v.replace(changed.Trash, string(content))
		}
		if err != nil {
			return changed, fmt.Errorf("%s is left as it is, since no copy can be kept: %w", file, err)
		}
	}
	return changed, v.replace(file, mark+text)
}

// inTrash returns a path there that is free.
func (v *Vault) inTrash(file string) string {
	kept := path.Join(trash, file)
	for {
		if _, err := v.root.Lstat(kept); err != nil {
			return kept
		}
		kept = path.Join(trash, strings.TrimSuffix(file, path.Ext(file))+time.Now().Format(" 2006-01-02 150405.000")+path.Ext(file))
	}
}

// Remove moves a file to the trash.
func (v *Vault) Remove(name string) (changed wire.WikiChanged, err error) {
	file, err := newNames(v.files()).one(name)
	if err != nil || file == "" {
		return changed, cmp.Or(err, missing(name))
	}
	changed = wire.WikiChanged{Path: file, Action: wire.WikiRemoved, Trash: v.inTrash(file)}
	return changed, v.rename(file, changed.Trash)
}

func (v *Vault) rename(from, to string) error {
	err := v.root.MkdirAll(path.Dir(to), dirs.DirMode)
	if err == nil {
		err = v.root.Rename(from, to)
	}
	if err != nil {
		return fmt.Errorf("cannot move %s to %s: %w", from, to, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
