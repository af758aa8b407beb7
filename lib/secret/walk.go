package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Walk returns, in order, the full paths of the files under root that wanted accepts.
// It has no limit of depth or time, since a secret that it missed would lie open.
func Walk(root string, wanted func(file string) bool) (found []string) {
	root, _ = filepath.Abs(root) // without a working directory, nothing is found
	var mutex sync.Mutex
	Descend([]string{root}, func(path string) (below []string) {
		folder, _ := List(path) // one that cannot be listed is empty
		for _, entry := range folder.Entries {
			if inner := Join(path, entry.Name()); folder.Enters(entry) {
				below = append(below, inner)
			} else if !entry.IsDir() && wanted(inner) {
				mutex.Lock()
				found = append(found, inner)
				mutex.Unlock()
			}
		}
		return below
	})
	slices.Sort(found)
	return found
}

// Join is filepath.Join without the cleaning, which would take much of a walk's time.
func Join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

// Descend calls visit, from several goroutines, for each of the folders and for those that it returns.
func Descend(folders []string, visit func(folder string) (below []string)) {
	var helpers sync.WaitGroup
	busy := make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)-1)
	var descend func([]string)
	descend = func(folders []string) {
		for len(folders) > 0 {
			// A helper gets half of what is left, since starting one takes longer than a folder does.
			if half := len(folders) / 2; half > 0 {
				select {
				case busy <- struct{}{}:
					theirs := folders[half:]
					helpers.Go(func() { descend(theirs); <-busy })
					folders = folders[:half]
				default:
				}
			}
			descend(visit(folders[0]))
			folders = folders[1:]
		}
	}
	descend(folders)
	helpers.Wait()
}

// Folder is what a folder holds, in no order.
type Folder struct {
	Entries []fs.DirEntry
	// Stat is from before the entries were read.
	Stat    unix.Stat_t
	isBuilt bool
}

// List fails also for a folder that can be listed but not entered.
func List(path string) (folder Folder, err error) {
	descriptor, err := unix.Open(path+"/.", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return folder, err
	}
	file := os.NewFile(uintptr(descriptor), path)
	defer file.Close()
	if err := unix.Fstat(descriptor, &folder.Stat); err != nil {
		return folder, err
	}
	folder.Entries, err = file.ReadDir(-1)
	folder.isBuilt = strings.HasSuffix(path, "/target") && folder.Has("CACHEDIR.TAG")
	return folder, err
}

// Has reports whether there is an entry of that name.
func (f *Folder) Has(name string) bool {
	return slices.ContainsFunc(f.Entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// Enters reports whether a search goes into an entry. It follows no link, and passes over the folders
// of version control, of cargo's builds and of installed packages, which are large and hold none of the user's secrets.
func (f *Folder) Enters(entry fs.DirEntry) bool {
	switch entry.Name() {
	case ".git", ".hg", ".svn", ".jj", "node_modules", "bower_components", ".pnpm-store", "site-packages", "Pods", "__pycache__", ".mypy_cache":
		return false
	}
	return entry.IsDir() && !f.isBuilt
}
