// Package rig is what one case runs on: a provider, a scratch home
// and an environment that holds nothing of the user's.
package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/provider"
)

const kumiSettings = `model = "mock/m"
[providers.mock]
base_url = "$BASE_URL"
`

// Rig runs one client at a time.
type Rig struct {
	Provider *provider.Provider

	folders  Folders
	home     string
	env      []string
	stdout   output
	cleanups []func()
}

// New sets up a rig. With a roundTrip, its provider is that far away and speaks HTTPS.
func New(folders Folders, roundTrip time.Duration) (*Rig, error) {
	home, err := os.MkdirTemp("", "kumi-bench-")
	if err != nil {
		return nil, err
	}
	r := &Rig{folders: folders, home: home, stdout: output{grew: make(chan struct{}, 1)}}
	r.AtClose(func() { _ = os.RemoveAll(home) })
	if err = r.startProvider(roundTrip); err == nil {
		err = r.furnishHome()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Twin sets up a second rig, which closes with this one.
func (r *Rig) Twin() (*Rig, error) {
	twin, err := New(r.folders, 0)
	if err == nil {
		r.AtClose(twin.Close)
	}
	return twin, err
}

// AtClose adds to what Close does. The last added runs first.
func (r *Rig) AtClose(cleanup func()) { r.cleanups = append(r.cleanups, cleanup) }

// Close stops and removes all that the rig made.
func (r *Rig) Close() {
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
}

func (r *Rig) startProvider(roundTrip time.Duration) (err error) {
	if roundTrip == 0 {
		r.Provider, err = provider.Start()
	} else {
		r.Provider, err = provider.StartDistant(roundTrip)
	}
	if err != nil {
		return err
	}
	r.AtClose(r.Provider.Close)
	if r.Provider.Authority != nil {
		return r.trust(r.Provider.Authority)
	}
	return nil
}

// Paths below the scratch home.
const (
	Workspace     = "work"
	Conversations = ".local/share/kumi/conversations"
)

func (r *Rig) furnishHome() error {
	for _, dir := range []string{Workspace, "run", "tmp"} {
		if err := os.Mkdir(r.Path(dir), dirs.DirMode); err != nil {
			return err
		}
	}
	r.env = append(r.env, "HOME="+r.home, "PATH="+searchPath(), "LANG=C.UTF-8", "SHELL=/bin/bash", "AWS_EC2_METADATA_DISABLED=true", "TMPDIR="+r.Path("tmp"),
		"XDG_CONFIG_HOME="+r.Path(".config"), "XDG_RUNTIME_DIR="+r.Path("run"), "BARE_BASE_URL="+r.Provider.BaseURL)
	r.env = append(r.env, peers.Environment...)
	settings := map[string]string{".config/kumi/config.toml": kumiSettings}
	for _, peer := range peers.All {
		if peer.SettingsFile != "" {
			settings[peer.SettingsFile] = peer.Settings
		}
	}
	for file, content := range settings {
		if err := r.Write(file, strings.ReplaceAll(content, "$BASE_URL", r.Provider.BaseURL)); err != nil {
			return err
		}
	}
	return nil
}

// searchPath has the system's programs, and the node that npm's peers run on.
func searchPath() string {
	const system = "/usr/bin:/bin"
	if node, err := exec.LookPath("node"); err == nil {
		return filepath.Dir(node) + ":" + system
	}
	return system
}

// Path returns the full path of a file in the scratch home.
func (r *Rig) Path(file string) string { return filepath.Join(r.home, file) }

// Write makes a file in the scratch home, and the folders above it.
func (r *Rig) Write(file, content string) error {
	if err := os.MkdirAll(filepath.Dir(r.Path(file)), dirs.DirMode); err != nil {
		return err
	}
	return os.WriteFile(r.Path(file), []byte(content), dirs.FileMode)
}
