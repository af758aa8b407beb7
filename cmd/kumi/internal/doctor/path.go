package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"kumi/cmd/kumi/internal/suite"
	"kumi/lib/files"
	"kumi/lib/sibling"
	"kumi/lib/term"
)

// checkPath says nothing of a program that is not on PATH at all, since a package puts only kumi there.
func (d *Doctor) checkPath(context.Context) (findings []Finding) {
	warn := func(name, detail, fix string) {
		findings = append(findings, Finding{Subject: name, Status: Warning, Detail: detail, Fix: fix})
	}
	if ours, err := sibling.Path("kumi"); err != nil {
		return []Finding{faultOf(err, "install kumi again")}
	} else if found, _ := exec.LookPath("kumi"); !files.Same(found, ours) {
		detail := "is not on PATH"
		if found != "" {
			detail = "is " + found + " on PATH, and not this one"
		}
		warn("kumi", detail, `put eval "$(`+term.ShellWord(ours)+` env)" in your shell's profile`)
	}
	var hiding []Finding
	for _, program := range suite.Programs() {
		ours, _ := sibling.Path(program.Name)
		if found, _ := exec.LookPath(program.Name); found != "" && !files.Same(found, ours) {
			warn(program.Name, "is "+found+" on PATH, and not kumi's", "run kumi's as kumi "+program.Name+`, or after eval "$(kumi env)"`)
		} else if other := behind(program.Name, ours); other != "" {
			hiding = append(hiding, Finding{Subject: program.Name, Status: OK, Detail: "is kumi's on PATH, and hides " + other})
		}
	}
	for _, plugin := range suite.Plugins() {
		if d.IsOwn(plugin.Name) {
			warn(plugin.Name, "is kumi's own, so kumi "+plugin.Name+" never runs "+plugin.Description, "rename that file")
		}
	}
	if len(findings) == 0 {
		findings = []Finding{fine("no other program stands before one of kumi's")}
	}
	return append(findings, hiding...)
}

// behind returns the first program of that name on PATH that is not ours, or "".
func behind(name, ours string) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if other, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) && !files.Same(other, ours) {
			return other
		}
	}
	return ""
}
