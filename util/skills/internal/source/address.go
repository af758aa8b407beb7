// Package source reads skills out of a folder or a git repository.
//
// A repository is never checked out. Its files are read from git's objects, so
// no hook, filter or submodule can run, and no link in it is ever on the disk.
package source

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"kumi/lib/exit"
	"kumi/util/skills/internal/skill"
)

// Address says where skills are.
type Address struct {
	// Location is a git URL, or a folder's full path.
	Location string
	// Ref is a branch, tag or commit. Path is a folder in the source, or ".".
	Ref, Path string
	// Skill is the one that is wanted, if the address names one.
	Skill string
	// RefInPath is set for a page's URL, where only the server knows at which slash the ref ends.
	RefInPath bool
}

var transports = []string{"https", "http", "ssh", "git", "file"}

func matches(pattern, text string) []string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)
}

// IsName reports whether text is no address, but a name to look up in the catalogue.
func IsName(text string) bool {
	_, err := os.Stat(text)
	return err != nil && skill.Slug(text) != "" && !strings.ContainsAny(text, "/:@") && !strings.ContainsAny(text[:1], ".-~")
}

// Parse reads a source as a user writes it. What exists on the disk is a path, whatever else it looks like.
func Parse(text string) (Address, error) {
	info, err := os.Stat(text)
	switch {
	case err == nil && (info.IsDir() || skill.IsFile(info.Name())):
		if !info.IsDir() {
			text = filepath.Dir(text)
		}
		folder, err := filepath.Abs(text)
		return Address{Location: folder, Path: "."}, err
	case err == nil:
		return Address{}, exit.Errorf(exit.Usage, "%s is a file; give a skill's folder, unpacked", text)
	case text != "" && strings.ContainsAny(text[:1], "/.~"):
		return Address{}, exit.Errorf(exit.Failed, "%w; give a folder that exists", err)
	case strings.Contains(text, "://"), strings.HasPrefix(text, "github.com/"), strings.HasPrefix(text, "gitlab.com/"):
		return parseURL(text)
	case strings.Contains(text, ":"):
		address := Address{Location: text, Path: "."}
		return address, address.Check()
	}
	return Shorthand(text)
}

// Shorthand reads OWNER/REPO[/PATH][@SKILL], which is on GitHub.
func Shorthand(text string) (Address, error) {
	parts := matches(`^(\w[\w-]*)/([\w.-]*\w[\w.-]*)(/[^@]*)?(?:@(.+))?$`, text)
	if parts == nil {
		return Address{}, exit.Errorf(exit.Usage, "%.200q is not a source; give a folder, a git URL, OWNER/REPO or a name from skills search", text)
	}
	address := Address{Location: gitURL("https://github.com/" + parts[1] + "/" + parts[2]), Path: folderOf(parts[3]), Skill: parts[4]}
	return address, address.Check()
}

func gitURL(page string) string { return strings.TrimSuffix(page, ".git") + ".git" }

func folderOf(inside string) string {
	if inside = path.Clean(strings.TrimLeft(inside, "/")); skill.IsFile(path.Base(inside)) {
		return path.Dir(inside)
	}
	return inside
}

func parseURL(text string) (Address, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address := Address{Location: text, Path: "."}
	page, err := url.Parse(text)
	if err != nil || page.Scheme != "https" && page.Scheme != "http" {
		return address, address.Check()
	}
	if page.Host == "www.github.com" {
		page.Host = "github.com"
	}
	parts := matches(`^(/.+?)/-/(?:tree|blob|raw)/(.+)$`, page.Path)
	if parts == nil {
		parts = matches(`^(/[^/]+/[^/]+)/(?:tree|blob|raw)/(.+)$`, page.Path)
	}
	if page.Host == "raw.githubusercontent.com" {
		page.Host, parts = "github.com", matches(`^(/[^/]+/[^/]+)/(?:refs/(?:heads|tags)/)?(.+)$`, page.Path)
	}
	repository := url.URL{Scheme: page.Scheme, User: page.User, Host: page.Host, Path: strings.TrimRight(page.Path, "/")}
	switch {
	case parts != nil:
		repository.Path, address.Path, address.RefInPath = gitURL(parts[1]), folderOf(parts[2]), true
	case skill.IsFile(path.Base(page.Path)):
		return address, exit.Errorf(exit.Usage, "that address is of one file, not of a repository; save the file in a folder, and install that")
	case page.Host == "github.com" || page.Host == "gitlab.com":
		repository.Path = gitURL(repository.Path)
	}
	address.Location = repository.String()
	return address, address.Check()
}

// IsFolder reports whether the address is a path.
func (a Address) IsFolder() bool { return filepath.IsAbs(a.Location) }

// Check refuses what git could take for an option or a command. A record, which a project may bring, needs it as much as an argument.
func (a Address) Check() error {
	switch {
	case !fs.ValidPath(a.Path):
		return exit.Errorf(exit.Usage, "the path %.200q leads out of its source", a.Path)
	case a.Ref != "" && (matches(`^[^-+\x00-\x20~^:?*[\\][^\x00-\x20~^:?*[\\]*$`, a.Ref) == nil || strings.Contains(a.Ref, "..")):
		return exit.Errorf(exit.Usage, "%.200q is not a branch, tag or commit", a.Ref)
	case !a.IsFolder() && asURL(a.Location) == nil:
		return exit.Errorf(exit.Usage, "%.200q is not an address that skills fetches from; use %s or USER@HOST:PATH", a.Public(), strings.Join(transports, "://, ")+"://")
	}
	return nil
}

// asURL returns nil for a location that is not one of the transports'.
func asURL(location string) *url.URL {
	if parts := matches(`^((?:\w[\w.-]*@)?\w[\w.-]*):([^:-].*)$`, location); parts != nil && !strings.Contains(location, "://") {
		location = "ssh://" + parts[1] + "/" + parts[2]
	}
	parsed, err := url.Parse(location)
	if err != nil || !slices.Contains(transports, parsed.Scheme) || !strings.HasPrefix(location, parsed.Scheme+"://") || strings.ContainsFunc(location, unicode.IsControl) ||
		strings.HasPrefix(parsed.Host, "-") || strings.HasPrefix(parsed.User.Username(), "-") || parsed.Host == "" && parsed.Scheme != "file" {
		return nil
	}
	return parsed
}

// Public returns the location without a password, or a token in a name's place.
func (a Address) Public() string {
	if parts := matches(`(?s)^(https?://)[^/]*@(.*)$`, a.Location); parts != nil {
		return parts[1] + parts[2]
	}
	if parts := matches(`(?s)^(\w+://[^/:]*):[^/]*(@.*)$`, a.Location); parts != nil {
		return parts[1] + parts[2]
	}
	return a.Location
}
