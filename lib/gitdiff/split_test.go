package gitdiff

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kumi/lib/wire"
)

func TestSplitFindsEachFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := []string{"a", "a b/c d", "b/a", `q"uote`, "tab\there", "é/ü ", "new\nline", "'x'"}
	contents := []string{"one\n", "diff --git a/x b/x\n", "@@ -1 +1 @@\nrename to y", "\x00\xff", "# no comment\n"}
	for range 300 {
		var diff strings.Builder
		var want []Part
		for range 1 + random.IntN(4) {
			path, at := paths[random.IntN(len(paths))], random.IntN(len(contents))
			file := File{From: path, To: path, Old: contents[at], New: contents[(at+1)%len(contents)]}
			part := Part{Action: []string{wire.Modified, wire.Created, wire.Deleted, wire.Renamed}[random.IntN(4)]}
			switch part.Action {
			case wire.Created:
				file.From, file.Old = "", ""
			case wire.Deleted:
				file.To, file.New = "", ""
			case wire.Renamed:
				file.To, part.From = path+"2", path
			}
			part.Path = cmp.Or(file.To, file.From)
			want = append(want, part)
			Write(&diff, file, func(content string) string { return strings.ToValidUTF8(strings.ReplaceAll(content, "\x00", ""), "?") })
		}
		got := Split(diff.String())
		if len(got) != len(want) {
			t.Fatalf("%d files, not %d, in:\n%s", len(got), len(want), &diff)
		}
		for i, part := range got {
			if want[i].Text = part.Text; part != want[i] || part.Text == "" {
				t.Fatalf("%+v, not %+v, in:\n%s", part, want[i], &diff)
			}
		}
	}
}

func TestSplitKeepsWhatIsNoDiff(t *testing.T) {
	var diff strings.Builder
	diff.WriteString("apply: first failed\n")
	Write(&diff, File{To: "empty"}, nil)
	diff.WriteString("apply: second failed\n# in \"/other\"\n")
	Write(&diff, File{From: "b", To: "b", Old: "1\n", New: "2\n"}, nil)
	want := []Part{
		{Action: wire.Modified, Text: "apply: first failed\n"},
		{Path: "empty", Action: wire.Created, Text: "apply: second failed\n"},
		{Path: "/other/b", Action: wire.Modified, Text: "@@ -1,1 +1,1 @@\n-1\n+2\n"},
	}
	if got := Split(diff.String()); !slices.Equal(got, want) {
		t.Errorf("%q, not %q", got, want)
	}
	diff.Reset()
	Write(&diff, File{From: "c", To: "c", Old: "caf\xe9\n", New: "th\xe9\n"}, func(content string) string { return strings.ReplaceAll(content, "\xe9", "é") })
	if got := Split(diff.String()); len(got) != 1 || !strings.HasSuffix(got[0].Text, "\n-café\n+thé\n") {
		t.Errorf("a file that is not in UTF-8 is %q", got)
	}
}

func TestSplitKeepsComments(t *testing.T) {
	var diff strings.Builder
	diff.WriteString("# in progress/: created\n")
	Write(&diff, File{To: "empty"}, nil)
	diff.WriteString("# prod.env: changed\n")
	want := []Part{{Path: "empty", Action: wire.Created, Text: "in progress/: created\nprod.env: changed\n"}}
	if got := Split(diff.String()); !slices.Equal(got, want) {
		t.Errorf("%q, not %q", got, want)
	}
}
