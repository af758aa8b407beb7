// Package skillset says where Agent Skills are looked for, and what `skills list --json` tells of them.
//
// Only the program skills reads them. agent looks whether there is anything to
// read, so that without skills it starts no process, and it never loads a YAML parser.
package skillset

import (
	"cmp"
	"os"
	"path/filepath"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Scope says whose a skill is.
type Scope string

// The scopes. A project's skills may be a stranger's, or a model's.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// Folder is a place that may hold skills.
type Folder struct {
	Path  string
	Scope Scope
	// Own is set for kumi's own folder of that scope, where it installs.
	Own bool
}

// Skill is what is known of a skill without its instructions.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Scope       Scope  `json:"scope"`
	Path        string `json:"path"`
	// UserOnly is disable-model-invocation.
	UserOnly bool   `json:"user_only,omitzero"`
	Source   string `json:"source,omitzero"`
	Commit   string `json:"commit,omitzero"`
	// Notes say where it departs from the specification.
	Notes []string `json:"notes,omitempty"`
}

// Listing is the data of `skills list --json`.
type Listing struct {
	Skills []Skill `json:"skills"`
	// Skipped has a sentence for each skill that is broken or hidden.
	Skipped []string `json:"skipped"`
	// Readable are the user's paths that a sandbox must open for the skills to work in it.
	Readable []string `json:"readable"`
}

// Places are the folders that count in the working directory.
type Places struct {
	// Top is the project's top folder, and Home the user's. Neither has symlinks.
	Top, Home string
	// Folders may not exist. Of two skills with one name, the earlier folder's wins.
	Folders []Folder
}

var projectFolders = []string{"skills", ".agents/skills", ".claude/skills", ".codex/skills", ".cursor/skills",
	".gemini/skills", ".github/skills", ".hooman/skills", ".opencode/skills", ".pi/skills"}

// origin is what the places follow from. Own is kumi's folder of the user's skills, and Project the nearest .kumi.
type origin struct{ Dir, Project, Home, Own string }

const originVariable = "KUMI_SKILLS_ORIGIN"

func findOrigin() (from origin, err error) {
	if term.InAgent() && wire.Decode([]byte(os.Getenv(originVariable)), &from) == nil {
		return from, nil
	}
	from = origin{Project: config.FindProject(), Home: os.Getenv("HOME")}
	if from.Own, err = dirs.Config("skills"); err != nil {
		return from, err
	}
	if from.Dir, err = os.Getwd(); err == nil {
		from.Dir, err = filepath.EvalSymlinks(from.Dir)
	}
	return from, err
}

// Variable returns NAME=VALUE for the agent's shell. With it, the skills there stay those
// of the prompt after a cd, and on macOS, where the sandbox gives the shell another HOME.
func Variable() string {
	var value []byte
	if from, err := findOrigin(); err == nil {
		value, _ = wire.Encode(from)
	}
	return originVariable + "=" + string(value)
}

// Here returns the places for the working directory.
func Here() (Places, error) {
	from, err := findOrigin()
	if err != nil {
		return Places{}, err
	}
	here, repository := from.Dir, dirs.Repository(from.Dir)
	places := Places{Top: cmp.Or(repository, here)}
	places.Home, _ = filepath.EvalSymlinks(from.Home)
	own := filepath.Join(places.Top, ".kumi")
	if dirs.Within(places.Top, from.Project) {
		own = from.Project
	} else if from.Project != "" && repository == "" {
		own, places.Top = from.Project, filepath.Dir(from.Project)
	}
	places.Folders = []Folder{{filepath.Join(own, "skills"), Project, true}}
	for folder := range dirs.Upwards(here) {
		if folder == places.Home {
			break // what lies here is the user's, also where the home folder is a repository
		}
		if path := filepath.Join(folder, ".kumi/skills"); path != places.Folders[0].Path {
			places.Folders = append(places.Folders, Folder{path, Project, false})
		}
		for _, name := range projectFolders {
			places.Folders = append(places.Folders, Folder{filepath.Join(folder, name), Project, false})
		}
		if folder == places.Top {
			break
		}
	}
	places.Folders = append(places.Folders, from.userFolders()...)
	return places, nil
}

func (from origin) userFolders() []Folder {
	settings := filepath.Dir(filepath.Dir(from.Own))
	inHome := func(name string) string { return filepath.Join(from.Home, name) }
	folders := []Folder{{from.Own, User, true}}
	for _, agent := range []string{
		inHome(".agents"), filepath.Join(settings, "agents"),
		cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome(".claude")), cmp.Or(os.Getenv("CODEX_HOME"), inHome(".codex")),
		inHome(".copilot"), inHome(".cursor"), inHome(".gemini"), inHome(".hooman"), filepath.Join(settings, "opencode"), inHome(".pi/agent"),
	} {
		if filepath.IsAbs(agent) {
			folders = append(folders, Folder{filepath.Join(agent, "skills"), User, false})
		}
	}
	return folders
}
