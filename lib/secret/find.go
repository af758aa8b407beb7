package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Find returns, in order, the full paths of the files under root for which
// IsFile holds. One may be a symlink. It follows no link to a folder, and passes
// over the folders of version control and of installed packages.
func Find(root string) []string {
	var known repositories
	return slices.DeleteFunc(Walk(root, func(file string) bool { return RiskOf(file) != None || mayHoldKey(filepath.Base(file)) }),
		func(file string) bool {
			_, err := os.Stat(file)
			return err != nil || !isFile(file, &known)
		})
}

// Walk returns, in order, the files that Find looks at and wanted accepts.
// It has no limit of depth or time, since a secret that it missed would lie open.
func Walk(root string, wanted func(file string) bool) []string {
	root, _ = filepath.Abs(root) // without a working directory, nothing is found
	w := walk{wanted: wanted, idle: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)-1)}
	w.folder(strings.TrimSuffix(root, "/") + "/")
	w.helpers.Wait()
	slices.Sort(w.found)
	return w.found
}

type walk struct {
	wanted  func(string) bool
	idle    chan struct{}
	helpers sync.WaitGroup
	mutex   sync.Mutex
	found   []string
}

func (w *walk) folder(path string) {
	entries := list(path)
	isBuilt := strings.HasSuffix(path, "/target/") && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" })
	for _, entry := range entries {
		inner := path + entry.Name()
		switch {
		case !entry.IsDir():
			if w.wanted(inner) {
				w.mutex.Lock()
				w.found = append(w.found, inner)
				w.mutex.Unlock()
			}
		case !isBuilt && !IsInstalled(entry.Name()):
			select {
			case w.idle <- struct{}{}:
				w.helpers.Go(func() { w.folder(inner + "/"); <-w.idle })
			default:
				w.folder(inner + "/")
			}
		}
	}
}

// list is os.ReadDir without the sorting. A folder that cannot be listed is empty.
func list(path string) []fs.DirEntry {
	descriptor, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	folder := os.NewFile(uintptr(descriptor), path)
	defer folder.Close()
	entries, _ := folder.ReadDir(-1)
	return entries
}

// IsInstalled reports whether a folder of that name belongs to version control or to installed packages.
func IsInstalled(folder string) bool {
	switch folder {
	case ".git", ".hg", ".svn", ".jj", "node_modules", "bower_components", ".pnpm-store", "site-packages", "Pods", "__pycache__", ".mypy_cache":
		return true
	}
	return false
}
