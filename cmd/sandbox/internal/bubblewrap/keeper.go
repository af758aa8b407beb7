//go:build linux

package bubblewrap

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/plan"
	"kumi/lib/term"
)

const (
	// watchAfter spares a short command the closing of an inotify instance, which takes longer than all the rest.
	watchAfter = 25 * time.Millisecond
	// lookEvery is for a user who has run out of inotify instances.
	lookEvery = 200 * time.Millisecond
)

// keeper holds the plan while the command runs. When a program outside replaces
// a file, as editors and git config do, the kernel drops the mount that covered it.
type keeper struct {
	plan *plan.Plan
	// covers are the rules that narrow a visible folder.
	covers                     []plan.Rule
	root, namespace, mountinfo *os.File
	abort                      func()

	mutex   sync.Mutex
	stopped bool
}

func newKeeper(p *plan.Plan, files []*os.File, abort func()) *keeper {
	k := &keeper{plan: p, root: files[0], namespace: files[1], mountinfo: files[2], abort: abort}
	for _, rule := range p.Rules() {
		around := p.Around(rule.Path).Access
		if rule.Access != plan.Write && (around == plan.Write || around == plan.Read && rule.Access != plan.Read) {
			k.covers = append(k.covers, rule)
		}
	}
	return k
}

func (k *keeper) inside(path string) string {
	return fmt.Sprintf("/proc/self/fd/%d%s", k.root.Fd(), path)
}

func (k *keeper) mountPoints() map[string]bool {
	table, _ := io.ReadAll(io.NewSectionReader(k.mountinfo, 0, math.MaxInt64))
	points, plain := map[string]bool{}, strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\043`, "#")
	for line := range strings.Lines(string(table)) {
		if fields := strings.SplitN(line, " ", 6); len(fields) == 6 {
			if strings.Contains(fields[4], `\`) {
				fields[4] = plain.Replace(fields[4])
			}
			points[fields[4]] = true
		}
	}
	return points
}

// verify finds out if a command in another sandbox put a link in a path's place while bubblewrap was mounting.
func (k *keeper) verify() error {
	points := k.mountPoints()
	for _, rule := range k.plan.Rules() {
		if !k.plan.Around(rule.Path).Access.Visible() {
			continue
		}
		isRight := points[rule.Path]
		if isRight && rule.Access.Visible() {
			shown, err := os.Lstat(k.inside(rule.Path))
			now, _ := os.Lstat(rule.Path)
			isRight = err == nil && (os.SameFile(shown, rule.Seen) || os.SameFile(shown, now))
		}
		if !isRight {
			return fmt.Errorf("%s changed while the sandbox was being made; run the command again", rule.Path)
		}
	}
	return nil
}

func (k *keeper) start() {
	if len(k.covers)+len(k.plan.Fixed) > 0 {
		time.AfterFunc(watchAfter, k.watch)
	}
}

func (k *keeper) watch() {
	paths := slices.Collect(maps.Keys(k.plan.Fixed))
	for _, rule := range k.covers {
		paths = append(paths, rule.Path)
	}
	names := map[string]bool{"": true} // no name means that events were lost
	events, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	for _, path := range paths {
		if names[filepath.Base(path)] = true; err == nil {
			_, err = unix.InotifyAddWatch(events, filepath.Dir(path), unix.IN_CREATE|unix.IN_MOVE|unix.IN_DELETE)
		}
	}
	for buffer := make([]byte, 16<<10); k.mend(); {
		if err != nil {
			time.Sleep(lookEvery)
		}
		for matters := false; err == nil && !matters; {
			var size int
			size, err = unix.Read(events, buffer)
			for rest := buffer[:max(size, 0)]; len(rest) > 0; {
				end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(rest[12:]))
				matters = matters || names[string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))]
				rest = rest[end:]
			}
		}
	}
}

// mend returns false once there is nothing more to keep.
func (k *keeper) mend() bool {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.stopped {
		return false
	}
	for path := range k.plan.Fixed {
		k.plan.Restore(path)
	}
	points := k.mountPoints()
	for _, rule := range k.covers {
		if points[rule.Path] {
			continue
		}
		if info, err := os.Lstat(k.inside(rule.Path)); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		} else if err := k.cover(rule, info.IsDir()); err != nil && !errors.Is(err, unix.ENOENT) {
			term.Warn("%s was replaced, and cannot be covered again: %v; the command is ended, so start it anew", rule.Path, err)
			k.abort()
			return false
		}
	}
	return true
}

func (k *keeper) cover(rule plan.Rule, isFolder bool) error {
	switch {
	case rule.Access == plan.Read:
		return mountIn(k.namespace, rule.Path, rule.Path)
	case isFolder:
		return mountIn(k.namespace, "", rule.Path)
	case rule.Content == nil:
		return mountIn(k.namespace, "/dev/null", rule.Path)
	}
	root, err := os.OpenRoot(k.inside("/"))
	if err != nil {
		return err
	}
	defer root.Close()
	standIn := "dev/." + rand.Text()
	if err := root.WriteFile(standIn, rule.Content(), 0o600); err != nil {
		return err
	}
	defer func() { _ = root.Remove(standIn) }()
	return mountIn(k.namespace, "/"+standIn, rule.Path)
}

// stop is called when no process is left inside.
func (k *keeper) stop() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.stopped = true
	for path := range k.plan.Fixed {
		k.plan.Restore(path)
	}
}
