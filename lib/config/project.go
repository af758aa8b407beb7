package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
)

// maxProjectFile bounds what is read from a project before anyone has trusted it.
const maxProjectFile = 1 << 20

const maxUsersFile = 64 << 20

// warnedVariable tells the programs that this one starts which project it has
// already said is ignored.
const warnedVariable = "KUMI_UNTRUSTED"

// TrustedVariable holds the Digest of the agent's project in its shell, where the sandbox hides the trust list.
const TrustedVariable = "KUMI_TRUSTED"

// Project is a .kumi folder, as it was at one moment.
type Project struct {
	Dir string
	// Files holds, by path within Dir, all that could redirect a key or start a
	// program. These same bytes are hashed and used, so none can change in between.
	Files map[string][]byte
}

// FindProject returns the nearest .kumi folder at or above the working directory, or "".
func FindProject() string {
	here, err := unix.Getwd() // unlike $PWD, the same by whichever link the user came
	if err != nil {
		return ""
	}
	for dir := range dirs.Upwards(here) {
		if info, err := os.Stat(filepath.Join(dir, ".kumi")); err == nil && info.IsDir() {
			return filepath.Join(dir, ".kumi")
		}
	}
	return ""
}

// ReadProject reads the files in dir that need trust.
func ReadProject(dir string) (*Project, error) {
	project := &Project{Dir: dir, Files: map[string][]byte{}}
	for _, root := range []string{SettingsFile, MCPFile, "prompts"} {
		err := fs.WalkDir(os.DirFS(dir), root, func(name string, entry fs.DirEntry, err error) error {
			if name == root && errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			if err != nil || entry.IsDir() {
				return err
			}
			project.Files[name], err = files.ReadPlain(filepath.Join(dir, name), maxProjectFile)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return project, nil
}

// Names returns the paths of the project's files, in order.
func (p *Project) Names() []string { return slices.Sorted(maps.Keys(p.Files)) }

// Settings returns what would hold if the project were trusted.
func (p *Project) Settings() (*Settings, error) {
	return loadWith(func(s *Settings) error { return s.adopt(p) })
}

// Digest is the hash of the project's files.
func (p *Project) Digest() string {
	digest := sha256.New()
	for _, name := range p.Names() {
		_, _ = fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(p.Files[name]))
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// seal is the trust list's entry for the project as it is now.
func (p *Project) seal() string { return p.Digest() + " " + p.Dir + "\n" }

// sealPath gives each project a file of its own, so the list needs no lock.
func sealPath(dir string) (string, error) {
	return dirs.State("trust", fmt.Sprintf("%x", sha256.Sum256([]byte(dir))))
}

// Trusted reports whether the user has trusted exactly this content.
func (p *Project) Trusted() bool {
	path, err := sealPath(p.Dir)
	if err != nil {
		return false
	}
	saved, err := os.ReadFile(path)
	return err == nil && string(saved) == p.seal()
}

// Trust makes the project count for as long as its content stays the same.
func (p *Project) Trust() error {
	path, err := sealPath(p.Dir)
	if err != nil {
		return err
	}
	return files.Replace(path, []byte(p.seal()))
}

// Distrust takes back the trust in the .kumi folder dir, if it had any.
func Distrust(dir string) error {
	path, err := sealPath(dir)
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

func (s *Settings) adopt(project *Project) error {
	s.Project, s.Digest, s.ProjectFiles, s.inProject = project.Dir, project.Digest(), project.Files, true
	return s.read(filepath.Join(project.Dir, SettingsFile), project.Files[SettingsFile])
}

func (s *Settings) readProject() error {
	if s.Project = FindProject(); s.Project == "" {
		return nil
	}
	project, err := ReadProject(s.Project)
	switch {
	case err == nil && len(project.Files) == 0:
		return nil
	case err == nil && (project.Trusted() || term.InAgent() && os.Getenv(TrustedVariable) == project.Digest()):
		return s.adopt(project)
	case os.Getenv(warnedVariable) == s.Project:
		return nil
	}
	term.Warn("ignoring the settings in %s, which are new or changed; kumi trust shows what they would do, and asks", s.Project)
	return os.Setenv(warnedVariable, s.Project)
}
