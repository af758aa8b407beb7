// Package state describes a workspace at one moment.
package state

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
)

// InlineSize is the most bytes of a file that its entry holds itself.
const InlineSize = 128

// Unfinished is the name of a file while a restore writes it. No state lists it.
const Unfinished = ".kumi-restoring"

// PythonCache is a folder that nearly every run of Python writes to, and that it keeps up to date by itself.
const PythonCache = "__pycache__"

// State lists all that was in a workspace, and says what of it is not held.
type State struct {
	// Began is the file systems' time, in nanoseconds, before anything was read.
	Began int64
	// Outside is the git folder of a linked worktree or submodule. The paths in it are absolute.
	Outside string
	// Entries are sorted by path. The first is the workspace itself, whose path is empty.
	Entries []Entry
}

// Gap is the reason why content is not held.
type Gap uint8

// The gaps. Their numbers are stored.
const (
	Held Gap = iota
	Ignored
	Large
	Unreadable
	Changing
	Special
	// Own is one of kumi's folders, which a restore must not turn back.
	Own
	// Excess is new, in a workspace that has outgrown the limits since an earlier state.
	Excess
	Deep
	// Bulk is a store of large files beside git's own, such as that of LFS.
	Bulk
)

// Traits are what the walk found out about an entry.
type Traits uint8

// The traits. Their numbers are stored.
const (
	// Sparse is an ignored folder that is listed, since some of its files are held.
	Sparse Traits = 1 << iota
	// Foreign belongs to a git worktree outside the workspace.
	Foreign
	// Linked is held by a hard link, and not as a copy.
	Linked
	// Generated is an ignored folder that a tool can make again.
	Generated
)

// Entry is a file, folder or symlink. The predicates take nil for one that is absent.
type Entry struct {
	Path string
	// Content is a symlink's target, a file of at most InlineSize, or else its SHA-256.
	Content string
	Gap     Gap
	Traits  Traits
	// GitLength is how much of Path is the git folder that it lies in, or is.
	GitLength int
	Stat
}

// Stat is what the file system says of an entry.
type Stat struct {
	Mode, Owner, Group uint32
	Inode              uint64
	Size               int64
	Modified, Changed  int64
}

// StatOf keeps no times for a folder, so that a file which came and went leaves its entry as it was.
func StatOf(s *unix.Stat_t) Stat {
	stat := Stat{Mode: uint32(s.Mode), Owner: s.Uid, Group: s.Gid, Inode: s.Ino} //nolint:unconvert // it is shorter on macOS
	if s.Mode&unix.S_IFMT != unix.S_IFDIR {
		stat.Size, stat.Modified, stat.Changed = s.Size, s.Mtim.Nano(), s.Ctim.Nano()
	}
	return stat
}

// Untouched reports whether other is the same file, with no write since. Unlike
// equality, it holds after a hard link to the file was made or removed.
func (s Stat) Untouched(other Stat) bool {
	s.Changed = other.Changed
	return s == other
}

func (e *Entry) is(kind uint32) bool { return e != nil && e.Mode&unix.S_IFMT == kind }

// IsFolder reports whether e is a folder.
func (e *Entry) IsFolder() bool { return e.is(unix.S_IFDIR) }

// IsFile reports whether e is a regular file.
func (e *Entry) IsFile() bool { return e.is(unix.S_IFREG) }

// IsLink reports whether e is a symlink.
func (e *Entry) IsLink() bool { return e.is(unix.S_IFLNK) }

// IsPlaceholder reports whether e has the marks of what sandbox puts in a workspace for as long as it runs.
// Sandbox mounts its guards on these, so taking one away would open the path.
func (e *Entry) IsPlaceholder() bool {
	return e.Mode&(unix.S_ISVTX|0o022) == unix.S_ISVTX && (e.IsFolder() || e.IsFile() && e.Size == 0)
}

// IsHeld reports whether e is there, with its content.
func (e *Entry) IsHeld() bool { return e != nil && e.Gap == Held }

// IsGap reports whether e is there, without its content.
func (e *Entry) IsGap() bool { return e != nil && e.Gap != Held }

// IsStored reports whether Content names a file of the store.
func (e *Entry) IsStored() bool { return e.IsFile() && e.Gap == Held && e.Size > InlineSize }

// Has reports whether e has the trait.
func (e *Entry) Has(trait Traits) bool { return e != nil && e.Traits&trait != 0 }

// GitFolder returns the git folder that e lies in or is, if any.
func (e *Entry) GitFolder() string { return e.Path[:e.GitLength] }

// InGit returns the rest of the path.
func (e *Entry) InGit() string { return strings.TrimPrefix(e.Path[e.GitLength:], "/") }

// Role returns what e is to git.
func (e *Entry) Role() gitdir.Role {
	if e.GitLength == 0 || e.GitLength == len(e.Path) {
		return gitdir.None
	}
	return gitdir.RoleOf(e.InGit(), e.IsFolder())
}

// Find returns the entry at path, or nil.
func (s *State) Find(path string) *Entry {
	i, found := slices.BinarySearchFunc(s.Entries, path, func(e Entry, path string) int { return strings.Compare(e.Path, path) })
	if !found {
		return nil
	}
	return &s.Entries[i]
}

// Split returns the folder that path is in, and its name there.
func Split(path string) (folder, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// Join is the reverse of Split.
func Join(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

// Within reports whether path is folder, or lies below it.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}
