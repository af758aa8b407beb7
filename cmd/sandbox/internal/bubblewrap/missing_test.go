//go:build linux

package bubblewrap

import (
	"strings"
	"testing"
	"testing/fstest"

	"kumi/lib/exit"
)

func TestDiagnose(t *testing.T) {
	for _, c := range []struct {
		file, content, said, want string
		status                    int
	}{
		{"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "bwrap: setting up uid map: Permission denied", "apparmor_parser", exit.Missing},
		{"proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "apparmor_parser", exit.Missing},
		{"proc/sys/kernel/unprivileged_userns_clone", "0\n", "bwrap: No permissions to create new namespace", "unprivileged_userns_clone=1", exit.Missing},
		{"proc/sys/user/max_user_namespaces", "0\n", "bwrap: Creating new namespace failed", "max_user_namespaces=", exit.Missing},
		{"other", "", "bwrap: Can't mount proc on /newroot/proc: Operation not permitted", "container", exit.Missing},
		{"usr/bin/dnf", "", "bwrap: Unknown option --perms", "dnf install bubblewrap", exit.Missing},
		{"other", "", "bwrap: Can't find source path /gone", "/gone", exit.Failed},
	} {
		err := diagnose(fstest.MapFS{c.file: {Data: []byte(c.content)}}, c.said)
		if exit.Status(err) != c.status || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: status %d, %v", c.said, exit.Status(err), err)
		}
	}
}
