package config

import (
	"errors"
	"path/filepath"
	"strings"

	"kumi/lib/dirs"
)

// WikiDir returns the folder of the user's wiki, and whether wiki.dir has named it.
func (s *Settings) WikiDir() (dir string, named bool, err error) {
	if s.wikiDir == "" {
		dir, err = dirs.Data("wiki")
		return dir, false, err
	}
	if dir = filepath.Clean(dirs.Expand(s.wikiDir)); !filepath.IsAbs(dir) {
		err = errors.New("there is no home folder for wiki.dir; set HOME")
	}
	return dir, true, err
}

func wikiSettings() []Setting {
	return []Setting{{"wiki.dir", true, func(s *Settings, _ Key, value any) error {
		// A relative path would give each working directory a wiki of its own.
		if s.wikiDir, _ = value.(string); !filepath.IsAbs(s.wikiDir) && !strings.HasPrefix(s.wikiDir, "~/") {
			return errors.New("must be a folder's path that starts with / or ~/")
		}
		return nil
	}}}
}
