package plan

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"kumi/lib/secret"
)

// findings are what in the opened folders needs a rule.
type findings struct {
	secrets []string
	// closed are the folders that cannot be listed now, which their owner could open later.
	closed []string
	// repositories and projects are the folders that hold a .git, and a .kumi.
	repositories, projects []string
}

// installed are folders of other people's packages, which are large and hold none of the user's secrets.
var installed = []string{"node_modules", "bower_components", ".pnpm-store", "site-packages", "Pods", "__pycache__", ".mypy_cache", ".hg", ".svn", ".jj"}

type scanner struct {
	rules   map[string]Rule
	idle    chan struct{}
	helpers sync.WaitGroup
	mutex   sync.Mutex
	findings
}

// scan does in one pass what secret.Find would do, and looks for repositories too.
func (p *Plan) scan(roots []string) findings {
	s := scanner{rules: p.rules, idle: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)-1)}
	for _, root := range roots {
		if _, hasRule := p.rules[root]; hasRule {
			s.folder(root)
		}
	}
	s.helpers.Wait()
	for _, list := range [][]string{s.secrets, s.closed, s.repositories, s.projects} {
		slices.Sort(list)
	}
	return s.findings
}

func (s *scanner) note(list *[]string, path string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	*list = append(*list, path)
}

func (s *scanner) folder(path string) {
	entries, err := list(path)
	if os.IsPermission(err) {
		s.note(&s.closed, path)
	}
	isBuilt := strings.HasSuffix(path, "/target") && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" })
	for _, entry := range entries {
		inner := strings.TrimSuffix(path, "/") + "/" + entry.Name()
		if entry.Name() == ".kumi" {
			s.note(&s.projects, path)
		}
		switch {
		case entry.Name() == ".git":
			s.note(&s.repositories, path)
		case !entry.IsDir():
			if secret.IsFile(inner) {
				s.note(&s.secrets, inner)
			}
		case !isBuilt && s.rules[inner].Access == Absent && !slices.Contains(installed, entry.Name()) && !isKernels(inner):
			select {
			case s.idle <- struct{}{}:
				s.helpers.Go(func() { s.folder(inner); <-s.idle })
			default:
				s.folder(inner)
			}
		}
	}
}

func isKernels(folder string) bool { return folder == "/proc" || folder == "/sys" || folder == "/dev" }

// list is os.ReadDir with no sorting, and fails for a folder that can be listed but not entered.
func list(path string) ([]fs.DirEntry, error) {
	descriptor, err := unix.Open(path+"/.", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	folder := os.NewFile(uintptr(descriptor), path)
	defer folder.Close()
	return folder.ReadDir(-1)
}
