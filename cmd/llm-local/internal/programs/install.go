package programs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/term"
)

const getMicromamba = `"$SHELL" <(curl -L https://micro.mamba.pm/install.sh)`

// Install returns the program's path, and installs it first if it is missing.
func (p Program) Install(ctx context.Context, offline bool) (string, error) {
	if path, err := p.Find(); err == nil {
		return path, nil
	}
	if offline {
		return "", exit.Errorf(exit.Config, "installing %s needs the network, and offline is set; unset it for this once", p.pkg)
	}
	// micromamba comes first because it leaves the rest of the machine alone.
	manager, install := "micromamba", p.withMicromamba
	if _, err := exec.LookPath(manager); err != nil {
		manager, install = "brew", p.withHomebrew
	}
	if _, err := exec.LookPath(manager); err != nil {
		return "", exit.Errorf(exit.Missing, "installing %s takes micromamba or Homebrew; get micromamba with this line, and run `%s` in a new shell:\n%s",
			p.pkg, p.setup, getMicromamba)
	}
	link, err := p.link()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(link), dirs.DirMode); err != nil {
		return "", err
	}
	lock, err := files.Lock(ctx, filepath.Dir(link))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if path, err := p.Find(); err == nil {
		return path, nil
	}
	term.Warn("installing %s with %s", p.pkg, manager)
	_ = os.Remove(link)
	prefix, err := install(ctx, link)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%s could not install %s (%w); put a %s of your own on PATH", manager, p.pkg, err, p.name)
	}
	if err := os.Symlink(prefix, link); err != nil {
		return "", err
	}
	return p.Find()
}

func (p Program) withMicromamba(ctx context.Context, link string) (string, error) {
	prefix, downloads := link+".conda", link+".downloads"
	if err := os.RemoveAll(prefix); err != nil {
		return "", err
	}
	defer os.RemoveAll(downloads)
	create := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge",
		"--root-prefix", downloads, "--prefix", prefix, p.pkg)
	create.Stdout, create.Stderr = os.Stderr, os.Stderr
	return prefix, create.Run()
}

func (p Program) withHomebrew(ctx context.Context, _ string) (string, error) {
	install := exec.CommandContext(ctx, "brew", "install", p.pkg)
	install.Stdout, install.Stderr = os.Stderr, os.Stderr
	if err := install.Run(); err != nil {
		return "", err
	}
	prefix, err := exec.CommandContext(ctx, "brew", "--prefix", p.pkg).Output()
	return string(bytes.TrimSpace(prefix)), err
}
