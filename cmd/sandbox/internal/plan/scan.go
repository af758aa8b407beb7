package plan

import (
	"os"
	"slices"
	"strings"
	"sync"

	"kumi/lib/secret"
)

// findings are what in the opened folders needs a rule.
type findings struct {
	// suspects are the files that may be secret, by their names.
	suspects []string
	// closed are the folders that cannot be listed now, which their owner could open later.
	closed []string
	// repositories and projects are the folders that hold a .git, and a .kumi. Git takes a bare one itself for a repository.
	repositories, projects, bare []string
}

// The marks that start each of a folder's notes.
const (
	markFolder     = "d"
	markSuspect    = "s"
	markRepository = "g"
	markProject    = "k"
	markBare       = "b"
)

// notesOf keeps of a folder what a scan needs: marks and names, each ended by a slash.
func notesOf(path string, folder secret.Folder) string {
	var notes strings.Builder
	for _, entry := range folder.Entries {
		// The file system may ignore case.
		switch name := entry.Name(); {
		case strings.EqualFold(name, ".git") && exists(path+"/.git"):
			notes.WriteString(markRepository + "/")
			continue
		case name == ".kumi":
			notes.WriteString(markProject + "/")
		case strings.EqualFold(name, "HEAD") && exists(path+"/HEAD") && (exists(path+"/commondir") || exists(path+"/objects") && exists(path+"/refs")):
			notes.WriteString(markBare + "/")
		}
		if folder.Enters(entry) {
			notes.WriteString(markFolder + entry.Name() + "/")
		} else if !entry.IsDir() && secret.MayBeFile(secret.Join(path, entry.Name())) {
			notes.WriteString(markSuspect + entry.Name() + "/")
		}
	}
	return notes.String()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// scan searches the roots, and leaves out each folder below them that has a rule of its own.
func (p *Plan) scan(roots []string) (found findings) {
	var mutex sync.Mutex
	note := func(list *[]string, path string) {
		mutex.Lock()
		defer mutex.Unlock()
		*list = append(*list, path)
	}
	lists := map[string]*[]string{markRepository: &found.repositories, markProject: &found.projects, markBare: &found.bare}
	roots = slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return p.rules[root].Access == Absent })
	secret.Descend(roots, func(path string) (below []string) {
		notes, err := p.folders.notes(path)
		if os.IsPermission(err) {
			note(&found.closed, path)
		}
		for noted := range strings.SplitSeq(notes, "/") {
			if noted == "" {
				break
			}
			switch mark, inner := noted[:1], secret.Join(path, noted[1:]); {
			case mark == markSuspect:
				note(&found.suspects, inner)
			case mark != markFolder:
				note(lists[mark], path)
			case p.rules[inner].Access == Absent && inner != "/proc" && inner != "/sys" && inner != "/dev":
				below = append(below, inner)
			}
		}
		return below
	})
	for _, list := range [][]string{found.suspects, found.closed, found.repositories, found.projects, found.bare} {
		slices.Sort(list)
	}
	return found
}
