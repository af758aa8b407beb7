package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"kumi/lib/exit"
)

var (
	commands = []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
	}
	applications = []string{"Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"}
)

// Chromium returns the browser that the setting names, or else the first that is installed.
func Chromium(setting string) (string, error) {
	if setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", exit.Errorf(exit.Missing, "browse.program is %s, which is no program here; correct it, or run: kumi config unset browse.program", setting)
		}
		return filepath.Abs(path)
	}
	candidates, install := commands, "sudo apt install chromium"
	if runtime.GOOS == "darwin" {
		candidates, install = nil, "brew install --cask google-chrome"
		for _, name := range applications {
			inside := filepath.Join("/Applications", name+".app", "Contents/MacOS", name)
			candidates = append(candidates, inside, os.Getenv("HOME")+inside)
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", exit.Errorf(exit.Missing, "there is no Chromium, Chrome, Edge or Brave here; set browse.program, or install one: %s", install)
}

// HasDisplay reports whether a window would be seen.
func HasDisplay() bool {
	if runtime.GOOS == "darwin" {
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
