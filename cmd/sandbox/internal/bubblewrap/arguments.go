//go:build linux

package bubblewrap

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/channel"
	"kumi/cmd/sandbox/internal/plan"
)

// mostStandIns keeps within the usual limit of open files. Further secret files cannot be opened at all.
const mostStandIns = 500

type arguments struct {
	words []string
	files []*os.File
	err   error
}

func (a *arguments) add(words ...string) { a.words = append(a.words, words...) }

// memory returns a file with no name, so that nothing is in argv or left on a disk.
func (a *arguments) memory(content []byte) *os.File {
	descriptor, err := unix.MemfdCreate("sandbox", unix.MFD_CLOEXEC)
	file := os.NewFile(uintptr(descriptor), "memory")
	if err == nil {
		_, err = file.WriteAt(content, 0)
	}
	a.err = errors.Join(a.err, err)
	return file
}

// data returns the number under which bubblewrap can read content.
func (a *arguments) data(content []byte) string {
	a.files = append(a.files, a.memory(content))
	return strconv.Itoa(channel.Free + len(a.files) - 1)
}

func (a *arguments) describe(p *plan.Plan) {
	a.add("--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1")
	if !p.Net {
		a.add("--unshare-net")
	}
	rules, pins := p.Rules(), p.Pins()
	if rules[0].Path == "/" {
		a.mount(rules[0], nil)
		for _, pin := range pins["/"] { // what the root folder covers would be dropped
			a.add("--bind", pin, pin)
		}
		rules = rules[1:]
	}
	a.add("--dev", "/dev", "--proc", "/proc")
	for _, rule := range rules {
		a.mount(rule, pins[rule.Path])
	}
	for _, link := range slices.Sorted(maps.Keys(p.Links)) {
		a.add("--symlink", p.Links[link], link)
	}
	for _, path := range slices.Sorted(maps.Keys(p.Files)) {
		a.add("--perms", "0600", "--file", a.data(p.Files[path]), path)
	}
	if !p.At(p.Dir).Access.Visible() {
		a.add("--dir", p.Dir)
	}
	for _, rule := range rules {
		if rule.Access == plan.Sealed {
			a.add("--remount-ro", rule.Path)
		}
	}
	if os.Getuid() == 0 {
		a.add("--remount-ro", "/proc") // root needs no capability to write the kernel's settings
	}
	if p.At("/").Access == plan.Absent {
		a.add("--remount-ro", "/")
	}
	a.add("--chdir", p.Dir)
}

func (a *arguments) mount(rule plan.Rule, pins []string) {
	path := rule.Path
	switch {
	case rule.Access == plan.Write:
		// A folder cannot be renamed while it is a mount point, even one that a later
		// mount covers. Covered, it does not keep files from being renamed into it.
		if len(pins) > 0 {
			a.add("--bind", path, path)
			for _, pin := range slices.Backward(pins) {
				a.add("--tmpfs", pin)
			}
		}
		a.add("--bind", path, path)
	case rule.Access == plan.Read:
		a.add("--ro-bind", path, path)
	case rule.Content == nil && (path == "/tmp" || path == "/var/tmp"):
		a.add("--perms", "1777", "--tmpfs", path)
	case rule.Content == nil:
		a.add("--perms", "0700", "--tmpfs", path)
	case rule.Access == plan.Hidden && len(a.files) > mostStandIns:
		a.add("--ro-bind", "/dev/null", path)
	default:
		a.add("--perms", fmt.Sprintf("%04o", rule.Seen.Mode().Perm()|0o400), "--ro-bind-data", a.data(rule.Content()), path)
	}
}
