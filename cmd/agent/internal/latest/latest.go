// Package latest remembers the agent's latest session in each folder, for -c.
package latest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
)

func record() (string, error) {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		return "", err
	}
	return dirs.State("latest", fmt.Sprintf("%x", sha256.Sum256([]byte(here))))
}

// Get returns the directory of the latest session here, or "".
func Get() string {
	path, err := record()
	if err != nil {
		return ""
	}
	dir, _ := os.Readlink(path)
	return dir
}

// Set makes the session in dir the latest here. One that an agent starts
// inside its own shell does not count: -c means the user's.
func Set(dir string) {
	if term.InAgent() {
		return
	}
	path, err := record()
	if err == nil {
		err = files.Point(path, dir)
	}
	if err != nil {
		term.Warn("-c will not find this session: %v", err)
	}
}
