// Package gitdir reads what is in a git folder.
//
// It never runs git: a repository's settings can make git start programs or
// wait on a pipe, and a restore is needed most when git finds no repository.
package gitdir

import (
	"path"
	"slices"
	"strings"
)

// Role says how a path in a git folder is saved and restored.
type Role uint8

// The roles.
const (
	// None is outside any git folder.
	None Role = iota
	// Plain is treated like a file of the workspace: config, a hook, MERGE_HEAD.
	Plain
	// Ref may stand in a file of its own, or in packed-refs.
	Ref
	Packed
	// Index is rewritten by git status, with no change of meaning.
	Index
	// Object is named for its content. It may be put back, and is never taken away.
	Object
	// Trace changes along with the others, and is restored without a word.
	Trace
	// Fleeting is a lock, a temporary file or a cache, which is neither saved nor touched.
	Fleeting
	// Bulk is the store of LFS or of git-annex.
	Bulk
)

// RoleOf takes a path from the git folder.
func RoleOf(inner string, isFolder bool) Role {
	top, _, _ := strings.Cut(inner, "/")
	name := path.Base(inner)
	switch {
	case strings.HasSuffix(name, ".lock"), top == "gc.pid", strings.HasPrefix(top, "fsmonitor--"):
		return Fleeting
	case top == "objects":
		for _, prefix := range []string{"tmp_", ".tmp-", "incoming-", "commit-graph", "multi-pack-index", "packs"} {
			if strings.HasPrefix(name, prefix) {
				return Fleeting
			}
		}
		return Object
	case inner == "lfs/objects", inner == "annex/objects":
		return Bulk
	case isFolder:
		return Trace
	case top == "refs", inner == "HEAD":
		return Ref
	case inner == "packed-refs":
		return Packed
	case inner == "index":
		return Index
	case strings.HasPrefix(top, "sharedindex."):
		return Object
	case top == "logs" && inner != stashLog, inner == "info/refs":
		return Trace
	}
	switch top {
	case "FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "gc.log", "lfs":
		return Trace
	}
	return Plain
}

const stashLog = "logs/refs/stash"

// Operation is the unit of a merge, rebase, cherry-pick, revert or bisection that is under way.
const Operation = "operation"

// UnderWay are the names by which git knows of an operation that needs the index as it is.
var UnderWay = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"}

// UnitOf names the set of files that inner makes sense only with, if there is one.
func UnitOf(inner string) string {
	switch top, _, _ := strings.Cut(inner, "/"); {
	case top == "reftable":
		return top
	case slices.Contains(UnderWay, top), slices.Contains([]string{"MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "SQUASH_MSG", "REBASE_HEAD"}, top),
		strings.HasPrefix(top, "BISECT_"), strings.HasPrefix(inner, "refs/bisect/"), strings.HasPrefix(inner, "refs/rewritten/"):
		return Operation
	case inner == "refs/stash", inner == stashLog:
		return "refs/stash"
	}
	return ""
}

// Common returns the git folder that has the refs of the one given, which may be a linked worktree's.
func Common(folder string) string {
	if above := path.Dir(folder); path.Base(above) == "worktrees" {
		return path.Dir(above)
	}
	return folder
}

// IsShared reports whether a linked worktree has a part in this name at the top of the common folder.
func IsShared(name string) bool {
	switch name {
	case "HEAD", "objects", "refs", "packed-refs", "reftable", "logs", "shallow", "worktrees":
		return true
	}
	return false
}
