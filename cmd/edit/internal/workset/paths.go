package workset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"kumi/lib/exit"
)

// local refuses before the model is paid what apply would refuse after.
func local(name string) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	relative, _ := filepath.Rel(here, path)
	inside := relative
	if target, err := filepath.EvalSymlinks(path); err == nil {
		here, _ = filepath.EvalSymlinks(here)
		if inside, _ = filepath.Rel(here, target); !filepath.IsLocal(relative) {
			relative = inside
		}
	}
	if name == "" || !filepath.IsLocal(inside) {
		return "", exit.Errorf(exit.Usage, "%q is not within the working directory; run edit from a folder that holds it", name)
	}
	return relative, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// identity is the same for every name of one file, and zero if there is none.
type identity struct{ device, inode uint64 }

func identityOf(name string) identity {
	var stat syscall.Stat_t
	if syscall.Stat(name, &stat) != nil {
		return identity{}
	}
	return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // it is signed on macOS
}
