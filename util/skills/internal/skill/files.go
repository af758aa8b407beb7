package skill

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
)

// RecordName is the file in an installed skill that says where it came from.
const RecordName = ".kumi-skill.json"

// File is one file of a skill. Its path has slashes, and stays within the skill.
type File struct {
	Path       string
	Content    []byte
	Executable bool
}

// IsLitter reports whether a file or folder of this name is left by using a skill, and is no part of it.
func IsLitter(name string) bool {
	return name == "__pycache__" || name == ".DS_Store" || strings.EqualFold(name, RecordName)
}

// Digest returns the SHA-256 of a file's content, as sha256sum prints it.
func Digest(content io.Reader) (string, error) {
	digest := sha256.New()
	_, err := io.Copy(digest, content)
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}
