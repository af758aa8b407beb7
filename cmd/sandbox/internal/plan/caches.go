package plan

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
)

// cacheLife is how long a workspace's caches outlast their last use.
const cacheLife = 30 * 24 * time.Hour

// ModulesPath is where the proxy serves the user's own Go modules.
const ModulesPath = "/go-modules/"

// caches are the variables that say where a tool keeps its downloads, and their folders.
var caches = map[string]string{
	"XDG_CACHE_HOME": "", "GOCACHE": "go-build", "GOPATH": "go", "GOMODCACHE": "go/pkg/mod", "GOBIN": "go/bin", "CARGO_HOME": "cargo",
	"npm_config_cache": "npm", "YARN_CACHE_FOLDER": "yarn", "PIP_CACHE_DIR": "pip", "UV_CACHE_DIR": "uv", "GRADLE_USER_HOME": "gradle", "CCACHE_DIR": "ccache",
}

// cacheOf returns "" where there is no home folder.
func cacheOf(workspace string) string {
	digest := sha256.Sum256([]byte(workspace))
	folder, _ := dirs.Cache("sandbox", fmt.Sprintf("%x", digest[:8]))
	return folder
}

// openCache gives each workspace caches of its own, which nothing outside reads.
// It returns the file in which its folders are remembered, or "".
func (p *Plan) openCache() (folders string) {
	p.cache = filepath.Join(cmp.Or(p.Scratch, "/tmp"), "cache") // if there is nowhere to keep them
	folder := cacheOf(p.Workspace)
	if os.Chtimes(folder, time.Now(), time.Now()) != nil {
		if os.MkdirAll(folder, dirs.DirMode) != nil {
			return ""
		}
		prune(filepath.Dir(folder))
		maps.DeleteFunc(p.seen, func(_ string, found entry) bool { return found.err != nil })
	}
	if at := p.resolve(folder); at.isDir() {
		p.cache = at.path
		p.add(Rule{Path: at.path, Access: Write, Why: "this workspace's caches"})
		p.supplyCargo()
		if !p.writable(at.path + foldersEnding) {
			return at.path + foldersEnding
		}
	}
	return ""
}

// prune removes one stale cache for each new one, so that no start waits for many.
func prune(folder string) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	defer root.Close()
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = fs.WalkDir(root.FS(), entry.Name(), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					_ = root.Chmod(path, dirs.DirMode) // Go makes its modules read-only
				}
				return nil
			})
			_, _ = root.RemoveAll(entry.Name()), root.Remove(entry.Name()+foldersEnding)
			return
		}
	}
}

// supplyCargo writes into the cache, where a link may wait that must not be followed out of it.
func (p *Plan) supplyCargo() {
	own := p.inHome("CARGO_HOME", ".cargo")
	content := p.readOwn(own + "/config.toml")
	if content == nil {
		content = p.readOwn(own + "/config")
	}
	root, err := os.OpenRoot(p.cache)
	if err != nil {
		return
	}
	defer root.Close()
	const name = "cargo/config.toml"
	if content = stripped(content); len(content) == 0 {
		_ = root.Remove(name)
		return
	}
	if file, err := root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0); err == nil {
		defer file.Close()
		there := make([]byte, len(content)+1)
		if n, _ := file.ReadAt(there, 0); bytes.Equal(there[:n], content) {
			return
		}
	}
	fresh := fmt.Sprintf("%s.%d", name, time.Now().UnixNano())
	if root.MkdirAll("cargo", dirs.DirMode) == nil && root.WriteFile(fresh, content, dirs.FileMode) == nil {
		_ = root.Rename(fresh, name)
	}
}

func (p *Plan) goSettingsFile() string {
	config, _ := os.UserConfigDir()
	return cmp.Or(absolute(os.Getenv("GOENV")), absolute(filepath.Join(config, "go", "env")))
}

// goSetting is what go env would say, where the user has set it.
func (p *Plan) goSetting(name string) string {
	value := os.Getenv(name)
	for line := range strings.Lines(string(p.readOwn(p.goSettingsFile()))) {
		if set, found := strings.CutPrefix(line, name+"="); found {
			value = cmp.Or(value, strings.TrimSpace(set))
		}
	}
	return value
}

// goVariables puts the modules that the user already has before the network.
func (p *Plan) goVariables(set map[string]string) {
	first, _, _ := strings.Cut(p.goSetting("GOPATH"), ":")
	downloads := p.resolve(cmp.Or(p.goSetting("GOMODCACHE"), cmp.Or(first, p.home+"/go")+"/pkg/mod") + "/cache/download")
	if p.Proxy != "" && downloads.isDir() && p.plantedLink(downloads) == "" {
		p.Modules = downloads.path
		set["GOPROXY"] = "http://" + p.Proxy + ModulesPath + "," + withoutLogin(cmp.Or(p.goSetting("GOPROXY"), "https://proxy.golang.org,direct"))
	}
	if flags := p.goSetting("GOFLAGS"); !strings.Contains(flags, "-modcacherw") {
		set["GOFLAGS"] = strings.TrimSpace(flags + " -modcacherw") // so that rm -r can clear the cache
	}
}
