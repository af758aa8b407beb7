package cases

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"kumi/lib/dirs"
	"kumi/util/bench/internal/rig"
)

// sourceTree is a copy of Go's own source, less the hidden files, on which packers disagree.
type sourceTree struct {
	underRules bool
	files      []string
	// texts are the files that any packer must take, in git's order.
	texts    []string
	textSize int
}

// copy takes the given folder of the source, or all of it.
func (t *sourceTree) copy(ctx context.Context, to, folder string) error {
	goRoot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("cannot find Go's source: %w", err)
	}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(goRoot)), "src", folder))
	*t = sourceTree{underRules: t.underRules}
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.Contains("/"+name, "/.") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		t.files = append(t.files, name)
		isText := utf8.Valid(content) && !bytes.Contains(content, []byte{0}) && !bytes.Contains(content, []byte("PRIVATE KEY-----"))
		if isText && (!t.underRules || !isIgnored(name)) {
			t.texts, t.textSize = append(t.texts, name), t.textSize+len(content)
		}
		return makeFile(filepath.Join(to, name), func(file string) error { return os.WriteFile(file, content, dirs.FileMode) })
	})
	slices.Sort(t.texts)
	return err
}

// link makes another copy, of hard links.
func (t *sourceTree) link(from, to string) error {
	for _, name := range t.files {
		if err := makeFile(filepath.Join(to, name), func(file string) error { return os.Link(filepath.Join(from, name), file) }); err != nil {
			return err
		}
	}
	return nil
}

func makeFile(file string, create func(string) error) error {
	if err := os.MkdirAll(filepath.Dir(file), dirs.DirMode); err != nil {
		return err
	}
	return create(file)
}

// copyAsRepository adds 200 ignore rules of the usual shapes, and an index.
func (t *sourceTree) copyAsRepository(ctx context.Context, r *rig.Rig, folder string) error {
	t.underRules = true
	if err := t.copy(ctx, r.Path(rig.Workspace), folder); err != nil {
		return err
	}
	rules := []string{"*.golden", "README", "!/cmd/compile/README", "/cmd/api/", "*.[oa]"}
	shapes := []string{"*.%s", "%s/", "/%s", "%s.log", "*.%s.*", "**/%s/cache", "docs/**/*.%s", "[Bb]uild-%s*/", "*.%s[cod]", "!keep.%s", ".%s*", "*-%s*", "%s"}
	for i := 0; len(rules) < 200; i++ {
		rules = append(rules, fmt.Sprintf(shapes[i%len(shapes)], fmt.Sprintf("%czq%c", 'a'+i%26, 'a'+i/8)))
	}
	if err := r.Write(rig.Workspace+"/.gitignore", strings.Join(rules, "\n")+"\n"); err != nil {
		return err
	}
	git := exec.CommandContext(ctx, "sh", "-c", "git init -q && git add --intent-to-add .")
	git.Dir, git.Env = r.Path(rig.Workspace), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Path("")}
	if said, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("git: %w: %s", err, said)
	}
	return nil
}

// isIgnored is what those rules come to in Go's source.
func isIgnored(name string) bool {
	return slices.Contains([]string{".golden", ".o", ".a"}, path.Ext(name)) || strings.HasPrefix(name, "cmd/api/") ||
		path.Base(name) == "README" && name != "cmd/compile/README"
}
