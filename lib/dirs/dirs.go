// Package dirs says where kumi keeps its files: in the XDG folders, on macOS too.
//
// Nothing here creates a folder, so a call that stores nothing leaves nothing.
package dirs

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"kumi/lib/exit"
)

// The modes of all that kumi stores.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// Config returns a path in the folder of settings and instructions.
func Config(elem ...string) (string, error) { return under("XDG_CONFIG_HOME", ".config", elem) }

// Data returns a path in the folder of what users would miss.
func Data(elem ...string) (string, error) { return under("XDG_DATA_HOME", ".local/share", elem) }

// State returns a path in the folder of logs and the trust list.
func State(elem ...string) (string, error) { return under("XDG_STATE_HOME", ".local/state", elem) }

// Cache returns a path in the folder of what can be rebuilt.
func Cache(elem ...string) (string, error) { return under("XDG_CACHE_HOME", ".cache", elem) }

// Own returns those four folders, less any that there is no home for.
func Own() (folders []string) {
	for _, find := range []func(...string) (string, error){Config, Data, State, Cache} {
		if folder, err := find(); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

func under(variable, inHome string, elem []string) (string, error) {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home := home()
		if home == "" {
			return "", exit.Errorf(exit.Config, "there is no home folder; set HOME or %s", variable)
		}
		base = filepath.Join(home, inHome)
	}
	return filepath.Join(base, "kumi", filepath.Join(elem...)), nil
}

// home returns "" if there is none.
func home() string {
	if home := os.Getenv("HOME"); home != "" {
		return home
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return ""
}

// Expand replaces the ~ that starts a path which no shell has read. With no home folder it stays.
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(cmp.Or(home(), "~"), path[1:])
	}
	return path
}

// Abbreviate is the reverse of Expand, for showing a path.
func Abbreviate(path string) string {
	if home := filepath.Clean(home()); len(home) > 1 && strings.HasPrefix(path, home+"/") {
		return "~" + path[len(home):]
	}
	return path
}

// OpenLog opens a file in the state folder for appending.
func OpenLog(name string) (*os.File, error) {
	path, err := State(name)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, FileMode)
}

// Upwards yields dir, then each folder above it.
func Upwards(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// Within reports whether path is folder, or lies in it, by their names alone.
func Within(folder, path string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

// Repository returns the nearest folder at or above dir that has a .git, or "".
func Repository(dir string) string {
	for folder := range Upwards(dir) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return ""
}
