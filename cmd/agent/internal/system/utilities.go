package system

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/sibling"
)

// utilities are the programs that the prompt tells the model of.
var utilities = []string{"apply", "pack"}

// linkUtilities returns a folder with a link to each. kumi's own folder would
// also hide the user's llm, chat or edit from their scripts.
func linkUtilities() (string, error) {
	home, err := sibling.Dir()
	if err != nil {
		return "", err
	}
	folder, err := dirs.Cache("utilities", fmt.Sprintf("%.8x", sha256.Sum256([]byte(home))))
	if err != nil {
		return "", err
	}
	for _, name := range utilities {
		link, program := filepath.Join(folder, name), filepath.Join(home, name)
		if target, _ := os.Readlink(link); target != program {
			if err := files.Point(link, program); err != nil {
				return "", err
			}
		}
	}
	return folder, nil
}
