package plan

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/secret"
)

var systemFolders = map[string][]string{
	"linux": {
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/nix/store", "/gnu/store", "/snap",
		"/home/linuxbrew/.linuxbrew", "/sys/devices/system/cpu",
	},
	"darwin": {
		"/usr", "/bin", "/sbin", "/etc", "/opt", "/nix/store", "/System", "/Library/Apple", "/Library/Developer", "/Library/Frameworks",
		"/Library/Java", "/Applications", "/var/db/timezone", "/var/db/dyld", "/var/select",
	},
}

// systemCredentials may be open to a user through a group.
var systemCredentials = []string{
	"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private", "/etc/pki/tls/private", "/etc/letsencrypt", "/etc/krb5.keytab",
	"/etc/apt/auth.conf", "/etc/apt/auth.conf.d", "/etc/kubernetes", "/etc/rancher", "/etc/boto.cfg",
}

func (p *Plan) showSystem() {
	for _, folder := range systemFolders[runtime.GOOS] {
		if at := p.resolve(folder); at.exists() {
			if p.visible(at.path) {
				p.link(at)
			} else {
				p.show(at, Rule{Access: Read, Why: "system"})
			}
		}
	}
	home, _ := findHome()
	p.home = p.resolve(home).path
	for _, folder := range []string{"/tmp", "/var/tmp", home} {
		p.show(p.resolve(folder), Rule{Access: Private, Why: "the command's own"})
	}
	if p.Net {
		p.offer("/etc/resolv.conf", "name servers")
	}
}

// isShared reports whether a folder holds too much to be opened unasked: a home folder, or /tmp.
func (p *Plan) isShared(folder string) bool {
	_, accounts := findHome()
	return slices.ContainsFunc([]string{p.home, accounts, "/tmp", "/var/tmp", "/run", "/dev/shm", "/home", os.Getenv("TMPDIR"), os.Getenv("XDG_RUNTIME_DIR")},
		func(shared string) bool { return filepath.IsAbs(shared) && within(p.resolve(shared).path, folder) })
}

// findRootsOwn looks, while other work goes on, for what not everyone may read. Without capabilities, root still owns such files.
func findRootsOwn() <-chan []string {
	found := make(chan []string, 1)
	go func() {
		if os.Getuid() != 0 {
			close(found)
			return
		}
		found <- closedIn("/usr/local/etc", closedIn("/etc", nil))
	}()
	return found
}

func closedIn(folder string, found []string) []string {
	listed, _ := secret.List(folder)
	for _, entry := range listed.Entries {
		path := folder + "/" + entry.Name()
		var stat unix.Stat_t
		switch {
		case !entry.IsDir() && !entry.Type().IsRegular() || isPublic(path) || unix.Lstat(path, &stat) != nil:
		case stat.Mode&0o004 == 0 && (stat.Size > 0 || entry.IsDir()):
			found = append(found, path)
		case entry.IsDir():
			found = closedIn(path, found)
		}
	}
	return found
}

// isPublic knows the large folders that hold nothing to hide.
func isPublic(folder string) bool {
	return strings.HasPrefix(folder, "/etc/rc") || slices.Contains([]string{
		"/etc/alternatives", "/etc/ssl/certs", "/etc/fonts", "/etc/X11", "/etc/apparmor.d", "/etc/pam.d", "/etc/selinux", "/etc/brltty", "/etc/sane.d",
		"/etc/apache2/mods-available", "/etc/ca-certificates", "/etc/terminfo", "/etc/sgml", "/etc/xml",
	}, folder)
}

// HideSocket covers a socket of the user's, unless it was named.
func (p *Plan) HideSocket(path string) {
	if at := p.resolve(path); at.exists() && at.info.Mode()&fs.ModeSocket != 0 && p.visible(at.path) && !slices.Contains(p.Sockets, at.path) {
		delete(p.rules, at.path)
		p.add(Rule{Path: at.path, Access: Hidden, Why: "a socket", Content: notice})
	}
}
