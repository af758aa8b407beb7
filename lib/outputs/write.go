package outputs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode"

	"golang.org/x/sys/unix"

	"kumi/lib/files"
)

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

// checkWritable makes a file and removes it, because access(2) knows nothing of a sandbox.
func checkWritable(file, folder string) error {
	if file != "" {
		if err := unix.Access(file, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		} else if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
			return nil
		}
		folder = filepath.Dir(followLink(file))
	}
	probe, err := os.CreateTemp(folder, ".kumi-")
	if parent := filepath.Dir(filepath.Clean(folder)); errors.Is(err, fs.ErrNotExist) && parent != folder {
		return checkWritable("", parent)
	} else if err != nil {
		return errors.Unwrap(err) // the probe's name would only puzzle
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func followLink(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// create never takes the place of another file: it numbers the name until that is free.
func create(stem, extension string, content []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return "", err
	}
	return files.Create(stem, extension, content, 0o666)
}

func replace(path string, content []byte) error {
	// A rename would put a file in the place of /dev/null or a pipe.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o666)
	}
	path = followLink(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Write(path, content, 0o666)
}
