package confine

import (
	"errors"
	"slices"
	"strings"
)

// Registries stands, among allowed hosts, for the usual package registries.
const Registries = "registries"

var registries = []string{
	"registry.npmjs.org", "registry.yarnpkg.com", "pypi.org", "files.pythonhosted.org",
	"proxy.golang.org", "sum.golang.org", "crates.io", "index.crates.io", "static.crates.io",
}

// CheckHost refuses what is no pattern of hosts.
func CheckHost(pattern string) error {
	if pattern == "" || strings.ContainsAny(strings.TrimPrefix(pattern, "*."), "/*@ ") {
		return errors.New("a host is a name such as example.com or *.example.com, with no scheme or path")
	}
	return nil
}

// Allows reports whether one of the patterns covers a connection to host.
func Allows(patterns []string, host string, _ int) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return strings.EqualFold(pattern, host) || pattern == Registries && slices.Contains(registries, host)
	})
}
