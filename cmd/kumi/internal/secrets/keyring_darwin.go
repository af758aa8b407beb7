package secrets

import (
	"os"
	"path/filepath"
)

// probe looks for a login keychain under HOME. That also keeps a test, with a home
// of its own, away from the developer's. A locked one shows only by its silence or failure.
func probe() error {
	if _, err := os.Stat(filepath.Join(os.Getenv("HOME"), "Library/Keychains/login.keychain-db")); err != nil {
		return errNoKeyring
	}
	return nil
}
