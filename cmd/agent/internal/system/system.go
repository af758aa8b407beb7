// Package system sets the scene for the model: its system prompt, and its shell's environment.
package system

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/dirs"
	"kumi/lib/skillset"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Scene is read once, and holds nothing that changes by itself, such as the date, so that providers' caches hit.
type Scene struct {
	// Utilities names those that are enabled, and Links is the folder of links to them.
	Utilities []string
	Links     string
	// OwnEnv is this process's environment without the providers' keys, and Env is that with the utilities first on PATH.
	OwnEnv, Env []string
	// Readable is what a sandbox must show for the utilities, skills and templates to work, where it exists.
	Readable []string
	// Files are those that the instructions came from.
	Files []string

	folder, name, skills, instructions string
	off                                []string
	media                              map[string]string
}

// Read sets the scene for the working directory.
func Read(ctx context.Context, settings *config.Settings, agent config.Agent) (s Scene, err error) {
	here, err := unix.Getwd() // from a link into the repository, $PWD does not lead to its top
	if err != nil {
		return s, err
	}
	s = Scene{Utilities: enabled(agent.Off), OwnEnv: environment(settings, agent.PassEnv), name: settings.Name, folder: filepath.Base(here), off: agent.Off}
	if s.media = mediaLines(settings, s.Utilities); slices.Contains(s.off, "filesystem") {
		here, s.folder = "", "empty"
	}
	if s.instructions, s.Files, err = instructions(settings, here); err != nil {
		return s, fmt.Errorf("cannot read the instructions: %w", err)
	}
	if slices.Contains(s.Utilities, "skills") {
		s.skills, s.Readable = Skills(ctx)
	}
	if templates, err := dirs.Config("prompts"); err == nil {
		s.Readable = append(s.Readable, templates)
	}
	s.Env = append(slices.Clone(s.OwnEnv), config.TrustedVariable+"="+settings.Digest, skillset.Variable())
	if s.Links, err = link(s.Utilities); err != nil {
		term.Warn("the model may not find its utilities: %v", err)
		return s, nil
	}
	s.Env, s.Readable = append(s.Env, "PATH="+s.Links+":"+cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin")), append(s.Readable, s.Links)
	return s, nil
}

// Prompt returns the system prompt for a mode, which ends in the section on MCP servers and the session's extra text.
func (s Scene) Prompt(mode, servers, extra string) string {
	parts := []string{prompts.Part("mode-" + mode)}
	for _, feature := range []string{"shell", "filesystem"} {
		if slices.Contains(s.off, feature) {
			parts = append(parts, prompts.Part("no-"+feature))
		}
	}
	if len(s.Utilities) > 0 {
		parts = append(parts, "", prompts.Part("utilities"))
	}
	for _, name := range s.Utilities {
		// Skills and servers have sections of their own, where there are any.
		if name != "skills" && name != "mcp-bridge" && (name != "outside" || mode == wire.ModeAuto) && (name != "apply" || mode != wire.ModeRead) && (name != "mouth" || s.media[name] != "") {
			parts = append(parts, strings.TrimSpace(prompts.Part(name)+" "+s.media[name]))
		}
	}
	own := strings.NewReplacer("{{system}}", runtime.GOOS, "{{folder}}", term.Exact(s.folder), "{{parts}}", strings.Join(parts, "\n")).Replace(prompts.Agent)
	sections := []string{own, s.skills, "", s.instructions, servers, extra}
	if s.name != "" {
		sections[2] = fmt.Sprintf(prompts.Part("name"), s.name)
	}
	for i, section := range sections {
		sections[i] = strings.TrimSpace(section)
	}
	return strings.Join(slices.DeleteFunc(sections, func(section string) bool { return section == "" }), "\n\n")
}

// environment also leaves out the user's conversation, which is not the model's to write in, and the mark
// of a sandbox around the agent itself, with which utilities would take every server on loopback for the model's own.
func environment(settings *config.Settings, passed []string) []string {
	withheld := append(settings.KeyVariables(), "KUMI_CHAT", "KUMI_AGENT", "KUMI_JOBS", confine.Variable)
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(withheld, name) && !slices.Contains(passed, name)
	})
}
