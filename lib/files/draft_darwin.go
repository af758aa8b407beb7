package files

import (
	"errors"
	"io/fs"
	"os"
)

func draftUnnamed(string, fs.FileMode, func(*os.File) error) error { return errors.ErrUnsupported }
