package source

import (
	"context"
	"crypto/sha1"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/util/skills/internal/skill"
)

// folderTree is the files in a folder, as they are now.
type folderTree struct{ *os.Root }

func (t folderTree) list(folder string) (nodes []node, err error) {
	inside, err := fs.ReadDir(t.FS(), folder)
	for _, entry := range inside {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node{path: path.Join(folder, entry.Name()), mode: info.Mode(), size: info.Size()})
	}
	return nodes, err
}

func (t folderTree) read(file node) ([]byte, error) {
	if file.isLink() {
		target, err := t.Readlink(file.path)
		if filepath.IsAbs(target) && dirs.Within(t.Name(), target) {
			target, err = filepath.Rel(filepath.Join(t.Name(), path.Dir(file.path)), target)
		}
		return []byte(target), err
	}
	opened, err := t.Open(file.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, file.size+1))
	if err == nil && int64(len(content)) != file.size {
		err = fmt.Errorf("%q changed while it was read", file.path)
	}
	return content, err
}

// isBare reports whether a folder is a repository with no working files.
func isBare(folder string) bool {
	_, noHead := os.Stat(filepath.Join(folder, "HEAD"))
	_, noObjects := os.Stat(filepath.Join(folder, "objects"))
	return noHead == nil && noObjects == nil
}

// commitOf returns the commit of the repository around a folder, if files are just what it has there.
// It asks for no status, which would run the filters that the repository's settings name.
func commitOf(ctx context.Context, folder string, files []skill.File) string {
	g := git{dir: folder, protocols: "none"}
	commit, err := g.output(ctx, "rev-parse", "--verify", "HEAD^{commit}")
	if err != nil {
		return ""
	}
	index, _ := g.index(ctx, commit)
	committed := map[string]string{}
	for _, nodes := range index {
		for _, file := range nodes {
			if !file.mode.IsDir() && !skill.IsLitter(path.Base(file.path)) {
				committed[file.path] = file.id
			}
		}
	}
	for _, file := range files {
		object := sha1.New()
		_, _ = fmt.Fprintf(object, "blob %d\x00", len(file.Content))
		_, _ = object.Write(file.Content)
		if len(committed) != len(files) || committed[file.Path] != fmt.Sprintf("%x", object.Sum(nil)) {
			return ""
		}
	}
	return commit
}
