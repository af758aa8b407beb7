package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts content at path whole or not at all, and waits for the disk. A file that exists keeps its mode.
func Write(path string, content []byte, mode fs.FileMode) error {
	old, err := os.Lstat(path)
	keepsMode := err == nil && old.Mode().IsRegular()
	if keepsMode {
		mode = old.Mode().Perm()
	}
	name, err := draft(path, mode, func(file *os.File) error {
		if info, err := file.Stat(); keepsMode && err == nil && info.Mode().Perm() != mode { // the umask has taken from it
			if err := file.Chmod(mode); err != nil {
				return err
			}
		}
		if _, err := file.Write(content); err != nil {
			return err
		}
		return file.Sync()
	})
	if err != nil {
		return err
	}
	if err = os.Rename(name, path); err != nil {
		_ = os.Remove(name)
	}
	return err
}

// Create puts content, whole or not at all, at the path that RenameToFree chooses.
func Create(stem, extension string, content []byte, mode fs.FileMode) (string, error) {
	name, err := draft(stem+extension, mode, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
	if err != nil {
		return "", err
	}
	defer os.Remove(name)
	return RenameToFree(name, stem, extension)
}

// draft fills a hidden file beside target, and returns its path.
// Where the system allows, the file has no name until it is full, so a kill during the write leaves nothing.
func draft(target string, mode fs.FileMode, fill func(*os.File) error) (string, error) {
	path := filepath.Join(filepath.Dir(target), ".kumi-"+rand.Text())
	err := draftUnnamed(path, mode, fill)
	if errors.Is(err, errors.ErrUnsupported) {
		var file *os.File
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
			err = cmp.Or(fill(file), file.Close())
		}
	}
	if err != nil {
		_ = os.Remove(path)
		return "", &fs.PathError{Op: "write", Path: target, Err: cmp.Or(errors.Unwrap(err), err)} // the draft's name would only puzzle
	}
	return path, nil
}
