//go:build linux

package bubblewrap

import (
	"cmp"
	"io/fs"
	"os"
	"strings"

	"kumi/lib/exit"
)

func notInstalled() error {
	return exit.Errorf(exit.Missing, "there is no confinement, since bubblewrap is in none of the system's folders on PATH; install it: %s", installLine(os.DirFS("/")))
}

func installLine(system fs.FS) string {
	for _, manager := range [][2]string{
		{"usr/bin/dnf", "dnf install"}, {"usr/bin/pacman", "pacman -S"}, {"usr/bin/zypper", "zypper install"}, {"sbin/apk", "apk add"},
	} {
		if _, err := fs.Stat(system, manager[0]); err == nil {
			return "sudo " + manager[1] + " bubblewrap"
		}
	}
	return "sudo apt install bubblewrap"
}

// whyNot explains a sandbox that ended before its command had started.
func whyNot(said string) error { return diagnose(os.DirFS("/"), said) }

func diagnose(system fs.FS, said string) error {
	said, _, _ = strings.Cut(strings.TrimSpace(said), "\n")
	said = cmp.Or(said, "bubblewrap ended without a word")
	is := func(setting, value string) bool {
		content, _ := fs.ReadFile(system, "proc/sys/"+setting)
		return strings.TrimSpace(string(content)) == value
	}
	says := func(part string) bool { return strings.Contains(said, part) }
	remedy := "in a container, allow user namespaces (for Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined " +
		"--security-opt systempaths=unconfined); one sandbox cannot start another"
	switch {
	case says("Unknown option"):
		remedy = "bubblewrap 0.5 or later is needed: " + installLine(system)
	case !says("namespace") && !says("uid map") && !says("gid map") && !says("loopback") && !says("mount proc") && !says("Failed to make /") && !says("filter"):
		return exit.Errorf(exit.Failed, "cannot make the sandbox: %s; see what it would hold with sandbox --explain", said)
	case is("user/max_user_namespaces", "0"):
		remedy = "turn user namespaces on: sudo sysctl user.max_user_namespaces=15000"
	case is("kernel/unprivileged_userns_clone", "0"):
		remedy = "turn user namespaces on: sudo sysctl kernel.unprivileged_userns_clone=1"
	case is("kernel/apparmor_restrict_unprivileged_userns", "1"):
		remedy = "let AppArmor allow it: echo 'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | " +
			"sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
	}
	return exit.Errorf(exit.Missing, "there is no confinement (%s); %s", said, remedy)
}
