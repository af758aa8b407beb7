package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"kumi/lib/dirs"
)

// Secret names an entry of the key store as KIND/NAME, which is also its path
// in the store's folder. That folder is the index: see docs/keys.md.
type Secret string

// ProviderKind is the kind of secret that a provider's key is.
const ProviderKind = "provider"

// Named returns the secret of that kind and name. Capitals are escaped too,
// since macOS takes Work and work for one file.
func Named(kind, name string) Secret {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		if 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '.' || b == '-' || b == '_' {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return Secret(kind + "/" + escaped.String())
}

// Folder returns the store's folder.
func Folder() (string, error) { return dirs.Data("secrets") }

// Suffixes end the name of the file that stands for a secret in each store.
const (
	FileSuffix    = ".age"
	KeyringSuffix = ".keyring"
)

// Store returns File, Keyring or None. The file wins, since it can be written
// while a locked keyring holds on to an older value.
func (s Secret) Store() Origin {
	switch {
	case s.Listed(FileSuffix):
		return File
	case s.Listed(KeyringSuffix):
		return Keyring
	default:
		return None
	}
}

// Listed reports whether the secret has a file with that suffix. One that cannot be
// looked at counts, so that a fault is reported and no other key is used in silence.
func (s Secret) Listed(suffix string) bool {
	folder, err := Folder()
	if err != nil {
		return false
	}
	_, err = os.Lstat(folder + "/" + string(s) + suffix)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}
