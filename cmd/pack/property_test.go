package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

// place is a scratch folder with a home of its own.
type place struct {
	*testing.T
	scripttest.Random
	pack, home, root string
}

func newPlace(t *testing.T) place {
	return place{t, scripttest.NewRandom(), filepath.Join(scripttest.Bin(t), "pack"), t.TempDir(), t.TempDir()}
}

func (p place) run(folder, program string, args ...string) string {
	p.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = filepath.Join(p.root, folder), &stderr
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "GORACE=atexit_sleep_ms=0"}, gitEnvironment...)
	output, err := cmd.Output()
	if err != nil && !strings.Contains(stderr.String(), "nothing to pack") {
		p.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return string(output)
}

func (p place) write(path, content string) {
	p.Helper()
	if err := writeFile(path, content); err != nil {
		p.Fatal(err)
	}
}

func (p place) oneOf(choices ...string) string { return choices[p.IntN(len(choices))] }

type packedFile struct{ Path, Content string }

func (p place) packJSON(folder string, args ...string) (files []packedFile) {
	p.Helper()
	if output := p.run(folder, p.pack, append(args, "--format", "json")...); output != "" {
		if err := json.Unmarshal([]byte(output), &files); err != nil {
			p.Fatal(err)
		}
	}
	return files
}

var (
	folderNames = []string{"a", "b", "ab", "Up", "a.d", "x y", "[a]"}
	fileNames   = []string{"a.c", "b.c", "a.o", "B.O", "a-", "a0", "c", "c ", "#c", "!c", "*", "]", `c\`, "é.c"}
	// Before 2.52, git reads a** as a/** at the start of a pattern, so ** is only drawn alone.
	ruleParts = []string{"*", "*", "**", "**", "*.c", "*.o", "uP", "A", "a*", "*b*", "?", "??", "a?", "?.?", "??.c", "[ab]", "[a-c]*", "[!a]*", "[^a-b].c", "[]]", "[!]]", "a[-0]",
		"a[0-]", "[c-a]", `[\]a]`, "[[:alpha:]]", "*[[:digit:][:space:]]", "[[:upper:]]*", "[[:no:]c]", "[[:c]", "[a", "[a/b]", `\[a]`, `\#c`, `\!c`, `\*`, `c\ `, `c\\`, `c\\ `, "***", ""}
)

func (p place) rules() string {
	var text strings.Builder
	text.WriteString(p.oneOf("", "", "", "\ufeff"))
	lineEnd := p.oneOf("\n", "\n", "\r\n")
	for range 1 + p.IntN(6) {
		text.WriteString(p.oneOf("", "", "", "!", "!") + p.oneOf("", "", "", "/"))
		for i := range 1 + p.IntN(2)*p.IntN(4) {
			text.WriteString("/"[:min(i, 1)] + p.oneOf(p.oneOf(ruleParts...), p.oneOf(ruleParts...), p.oneOf(folderNames...), p.oneOf(fileNames...)))
		}
		text.WriteString(p.oneOf("", "", "", "/") + p.oneOf("", "", "", "  ") + lineEnd)
	}
	return strings.TrimSuffix(text.String(), p.oneOf("", "\n"))
}

func TestWalkAgreesWithGit(t *testing.T) {
	p := newPlace(t)
	p.run("", "git", "init", "-q")
	folders := []string{"."}
	for len(folders) < 16 {
		folders = append(folders, filepath.Join(p.oneOf(folders...), p.oneOf(folderNames...)))
	}
	for _, folder := range folders {
		for range 5 {
			name := filepath.Join(folder, p.oneOf(fileNames...))
			if p.write(filepath.Join(p.root, name), "text\n"); p.IntN(12) == 0 {
				p.run("", "git", "--literal-pathspecs", "add", name)
			}
		}
	}
	ignoreFiles := []string{filepath.Join(p.home, ".config/git/ignore"), filepath.Join(p.home, "own"), filepath.Join(p.root, ".git/info/exclude")}
	for _, folder := range folders[:6] {
		ignoreFiles = append(ignoreFiles, filepath.Join(p.root, folder, ".gitignore"))
	}
	for round := range 150 {
		said := fmt.Sprintf("[core]\n%s\n%s\n", p.oneOf("", "excludesFile = ~/own"), p.oneOf("", "", "ignoreCase = true"))
		p.write(filepath.Join(p.home, ".gitconfig"), said)
		for _, file := range ignoreFiles {
			rules := p.oneOf("", p.rules())
			p.write(file, rules)
			said += fmt.Sprintf("%s: %q\n", file, rules)
		}
		folder := p.oneOf(".", ".", p.oneOf(folders...))
		// A folder that is asked for is walked even if it is ignored, where git lists nothing.
		if p.run(folder, "git", "ls-files", "--others", "--exclude-standard") == "" {
			folder = "."
		}
		want := strings.FieldsFunc(p.run(folder, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), func(r rune) bool { return r == 0 })
		slices.Sort(want)
		var got []string
		for _, file := range p.packJSON(folder) {
			got = append(got, file.Path)
		}
		if !slices.Equal(got, want) {
			only := func(these, others []string) []string {
				return slices.DeleteFunc(slices.Clone(these), func(path string) bool { return slices.Contains(others, path) })
			}
			t.Fatalf("round %d in %s: only pack has %q, only git has %q, under\n%s", round, folder, only(got, want), only(want, got), said)
		}
	}
}

func TestContentCannotPassForAMarker(t *testing.T) {
	p := newPlace(t)
	names := []string{"a", "b.md", "c/a"}
	parts := []string{"\n", "\n", "\r\n", "`", "```", "<", "</", ">", "a", "b.md", "c/a", " #1", " #2", "<a>\n", "</a>\n", "</b.md>\n", "</a #1>\n", "</file_paths>\n", "## `a`\n", "é", `"`, `\`, "\ufeff"}
	for round := range 100 {
		var want []packedFile
		for _, name := range names {
			content := p.Text(12, parts...)
			if round%25 == 0 { // past what is kept in memory, or read in one piece
				content = strings.Repeat("filler é\n", 400_000+p.IntN(1000)) + content
			}
			want = append(want, packedFile{name, content})
			p.write(filepath.Join(p.root, name), content)
		}
		if got := p.packJSON(""); !slices.Equal(got, want) {
			t.Fatalf("round %d: JSON does not give the files back", round)
		}
		tags, markdown := p.run("", p.pack), p.run("", p.pack, "--format", "markdown")
		fence, tags, _ := strings.Cut(tags, "\n<file_paths>\n"+strings.Join(names, "\n")+"\n</file_paths>\n")
		for _, file := range want {
			var tag, ownFence, inTags, inMarkdown string
			tag, tags, _ = strings.Cut(strings.TrimPrefix(tags, "\n<"), ">\n")
			inTags, tags, _ = strings.Cut(tags, "</"+tag+">\n")
			_, markdown, _ = strings.Cut(markdown, "## `"+file.Path+"`\n\n")
			ownFence, markdown, _ = strings.Cut(markdown, "\n")
			inMarkdown, markdown, _ = strings.Cut(markdown, strings.TrimSuffix(ownFence, "md")+"\n")
			if file.Content != "" && !strings.HasSuffix(file.Content, "\n") {
				file.Content += "\n"
			}
			forged := slices.ContainsFunc(want, func(other packedFile) bool {
				return strings.Contains(other.Content, fence) || strings.Contains(other.Content, "<"+tag+">") || strings.Contains(other.Content, "</"+tag+">")
			})
			if forged || !strings.HasPrefix(tag, file.Path) || inTags != file.Content || inMarkdown != file.Content {
				t.Fatalf("round %d: %s came back in <%s> as %.200q and %.200q, of %.200q", round, file.Path, tag, inTags, inMarkdown, want)
			}
		}
		if tags != fence+"\n" || markdown != "" {
			t.Fatalf("round %d: the prompts end in %q and %q", round, tags, markdown)
		}
	}
}
