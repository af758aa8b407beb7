package secret

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/dirs"
)

// most is how much of a file is judged. Credentials come in small files.
const most = 1 << 20

// IsFile reports whether the file at this full path, or the one that it links
// to, is to be hidden from a model. One that is missing or unreadable goes by its name.
func IsFile(file string) bool { return isFile(file, new(repositories)) }

// MayBeFile is false where the path alone shows that IsFile is.
func MayBeFile(file string) bool { return RiskOf(file) != None || mayHoldKey(path.Base(file)) }

// Among returns the files that exist and for which IsFile holds. In sorted files, it reads each repository's index once.
func Among(files []string) []string {
	var known repositories
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, err := os.Stat(file)
		return errors.Is(err, fs.ErrNotExist) || !isFile(file, &known)
	})
}

func isFile(file string, known *repositories) bool {
	if !MayBeFile(file) {
		return false
	}
	risk := RiskOf(file)
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return false // such as a virtualenv called .env
	}
	content, err := Read(file)
	if err != nil {
		return true
	}
	holds := func(risk Risk) bool {
		search := Search{Risk: risk}
		search.Read(content, true)
		return search.Found
	}
	if len(content) == 0 || risk != Certain && !holds(risk) {
		return false
	}
	// Builds and tests need the fixtures and defaults that come with a project.
	top := dirs.Repository(filepath.Dir(file))
	isOrdinary := top != "" && (isFixture(file[len(top):]) || IsEnv(file) && !setsSecret(content))
	return !isOrdinary || !known.tracks(top, content)
}

// Read returns the start of a file, and does not wait for a pipe's writer.
func Read(file string) ([]byte, error) { return read(file, most) }

func read(file string, most int64) ([]byte, error) {
	opened, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrInvalid
	}
	content := make([]byte, min(info.Size(), most))
	_, err = io.ReadFull(opened, content)
	return content, err
}

// IsEnv reports whether a file's name is that of a .env or its kin, which set variables.
func IsEnv(file string) bool {
	name := original(strings.ToLower(filepath.Base(file)))
	return RiskOf(file) != None && !slices.Contains([]string{".json", ".yml", ".yaml"}, path.Ext(name)) &&
		(hasWord(name, "env", "envrc", "flaskenv") || name == ".dev.vars" || name == ".secrets")
}

func setsSecret(content []byte) bool {
	return slices.ContainsFunc(Assignments(content), func(a Assignment) bool { return len(a.Secrets()) > 0 })
}

// mayHoldKey knows the names under which private keys are saved, since not every file can be opened.
func mayHoldKey(name string) bool {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".pem", ".key", ".p8", ".asc", ".ovpn", ".priv":
		return true
	case "":
		return strings.HasPrefix(name, "id_") || hasWord(name, "key", "rsa", "ed25519", "ecdsa")
	case ".json", ".txt":
		return strings.Contains(name, "key") || strings.Contains(name, "account") || strings.Contains(name, "adminsdk")
	}
	return false
}

func isFixture(inRepository string) bool {
	return hasWord(strings.ReplaceAll(strings.ToLower(inRepository), "/", " "), "test", "tests", "testing", "testdata", "fixture", "fixtures",
		"spec", "e2e", "mock", "mocks", "dummy", "example", "examples", "samples", "demo", "debug", "localhost")
}
