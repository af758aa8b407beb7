// Package seatbelt confines a command on macOS, with sandbox-exec.
package seatbelt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kumi/cmd/sandbox/internal/plan"
)

// base lets programs start and use their terminal. It names no service that opens applications or holds credentials.
const base = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
  "com.apple.system.logger" "com.apple.system.notification_center" "com.apple.bsd.dirhelper" "com.apple.trustd.agent"))
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))
(deny file-ioctl (ioctl-command TIOCSTI))
`

const wholeNetwork = `(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration" "com.apple.networkd"))
`

func quoted(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
}

// Profile spells a plan. In a profile the last rule that matches holds, as the deepest does in a plan.
func Profile(p *plan.Plan, proxyPort int) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	text.WriteString(base)
	for _, rule := range p.Rules() {
		switch path := quoted(rule.Path); rule.Access {
		case plan.Write:
			line("(allow file-read* file-write* (subpath %s))\n(deny file-write-unlink (literal %[1]s))", path)
		case plan.Read, plan.Amended:
			line("(allow file-read* (subpath %s))\n(deny file-write* (subpath %[1]s))", path)
		default:
			line("(deny file-read* file-write* (subpath %s))\n(allow file-read-metadata (subpath %[1]s))", path)
		}
	}
	// The system's folder has a second way to every user's files.
	line(`(deny file-read* (subpath "/System/Volumes/Data"))`)
	for _, pin := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(p.Pins()))...))) {
		line("(deny file-write-unlink (literal %s))", quoted(pin))
	}
	for _, path := range slices.Sorted(maps.Keys(p.Fixed)) {
		line("(deny file-write* (subpath %s))", quoted(path))
	}
	line("(allow network-bind network-inbound network-outbound (subpath %s))", quoted(p.Scratch))
	for _, socket := range p.Sockets {
		line("(allow network-outbound (literal %s))", quoted(socket))
	}
	if p.Net {
		return text.String() + wholeNetwork
	}
	line(`(allow network-bind network-inbound (local ip "localhost:*"))`)
	for _, port := range append([]int{proxyPort}, p.Ports...) {
		line(`(allow network-outbound (remote ip "localhost:%d"))`, port)
	}
	return text.String()
}
