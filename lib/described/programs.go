// Package described knows kumi's programs by their --describe: which there are, their
// commands as tools, and the command line for a tool's JSON arguments.
//
// It knows none by name, so a new program needs no change here.
package described

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

const describeTimeout = 20 * time.Second

// Programs describes each of kumi's programs beside this one. One that fails is said, and left out.
func Programs(ctx context.Context) ([]*tool.Description, error) {
	return Chosen(ctx, func(string) bool { return true })
}

// Chosen is Programs for those whose names are wanted.
func Chosen(ctx context.Context, wanted func(name string) bool) ([]*tool.Description, error) {
	dir, err := sibling.Dir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !wanted(entry.Name()) })
	programs := make([]*tool.Description, len(entries))
	var asking sync.WaitGroup
	for i, entry := range entries {
		asking.Go(func() {
			var err error
			if programs[i], err = remembered(ctx, filepath.Join(dir, entry.Name())); err != nil && ctx.Err() == nil {
				term.Warn("the tools of %s are left out, as its --describe failed: %v; install kumi again", entry.Name(), err)
			}
		})
	}
	asking.Wait()
	return slices.DeleteFunc(programs, func(program *tool.Description) bool { return program == nil }), context.Cause(ctx)
}

// memory is what a file said of itself, which is nothing if it is no program of kumi's.
type memory struct {
	// Stamp changes when the file does.
	Stamp   string            `json:"stamp"`
	Program *tool.Description `json:"program"`
}

// remembered asks a program only if it has changed since it was last asked.
func remembered(ctx context.Context, path string) (_ *tool.Description, err error) {
	stamp := stampOf(path)
	if stamp == "" {
		return nil, nil
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path))
	cache, _ := dirs.Cache("described", fmt.Sprintf("%x.json", hash.Sum64()))
	var known memory
	if encoded, err := os.ReadFile(cache); err == nil && wire.Decode(encoded, &known) == nil && known.Stamp == stamp {
		return known.Program, nil
	}
	if known.Program, err = ask(ctx, path); err != nil {
		return nil, err
	}
	if encoded, err := wire.Encode(memory{stamp, known.Program}); err == nil && cache != "" {
		_ = files.Replace(cache, encoded) // without it the next start is only slower
	}
	return known.Program, nil
}

// stampOf is empty for what is no program.
func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return ""
	}
	// Some package managers give every file the same time.
	return fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano())
}

func ask(ctx context.Context, path string) (*tool.Description, error) {
	if !isKumis(path) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--describe")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w (%.200s)", err, strings.TrimSpace(stderr.String()))
	}
	var description tool.Description
	if err := wire.Decode(printed, &description); err != nil || description.Name != filepath.Base(path) { // a copy such as llm.old
		return nil, err
	}
	return &description, nil
}

// isKumis keeps other people's programs from being run, where kumi's have been copied to a folder such as ~/go/bin.
func isKumis(path string) bool {
	theirs, err := buildinfo.ReadFile(path)
	ours, known := debug.ReadBuildInfo()
	return err == nil && known && theirs.Main.Path == ours.Main.Path
}
