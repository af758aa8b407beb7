package reply

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func exists(path string) bool {
	return slices.Contains([]string{"src/a.py", "first.py", "Makefile", "__init__.py", "my notes.txt", "#odd#"}, path)
}

var files = Files{
	Known:   exists,
	Holds:   func(path string, lines []string) bool { return exists(path) && lines == nil },
	FromTop: func(path string) string { return path },
}

const body = "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n"

func TestPaths(t *testing.T) {
	for want, forms := range map[string][]string{
		"src/a.py": {
			"src/a.py", "src/a.py\n\n```python", "```python\nsrc/a.py", "**src/a.py**", "`src/a.py`:", "### `src/a.py`", "- **`src/a.py`**:",
			"2. src/a.py", "`src/a.py` (lines 3-9):", "File: src/a.py", "**File:** `src/a.py`", "**File: src/a.py**", "```py\n# src/a.py", "// src/a.py", "<!-- src/a.py -->",
			"/* src/a.py */", "<src/a.py>", "<src/a.py #2>", "<path>src/a.py</path>", "[src/a.py](src/a.py)", `src\a.py`, `"src/a.py"`,
			"```src/a.py", "```python:src/a.py", "~~~py title=\"src/a.py\"", "src/a.py\n<source>python", "src/a.py\n```\npython",
			"## src/a.py\n\nChange this:\n```",
		},
		"Makefile":     {"Makefile", "**Makefile**:", "```make Makefile"},
		"__init__.py":  {"__init__.py", "**__init__.py**", `\_\_init\_\_.py`},
		"my notes.txt": {"my notes.txt", "## my notes.txt"},
		"#odd#":        {"#odd#"},
		"new/b.py":     {"new/b.py", "**new/b.py** (new file)", "<new/b.py>"},
		"first.py": {
			"", "Then:", "Done.", "**Before**", "And in `run()`:", "`run()`", "See https://example.com/a.py", "</src/a.py>", "---",
			"```sh\ncat x\nsrc/a.py\n```\n```", "```python",
		},
	} {
		for _, form := range forms {
			if blocks := Parse("first.py\n"+body+form+"\n"+body, files); len(blocks) != 2 || blocks[1].Path != want {
				t.Errorf("%q gives %+v, not the path %s", form, blocks, want)
			}
		}
	}
}

func prefixed(mark string, lines []string) (text string) {
	for _, line := range lines {
		text += mark + line + "\n"
	}
	return text
}

var formats = []func(old, lines []string) string{
	func(old, lines []string) string {
		return "src/a.py\n````\n<<<<<<<<< TARGET\n" + prefixed("", old) + "=========\n" + prefixed("", lines) + ">>>>>>>>> REPLACE\n````\n"
	},
	func(old, lines []string) string {
		return "```diff\n--- a/src/a.py\n+++ b/src/a.py\n@@\n" + prefixed("-", old) + prefixed("+", lines) + "```\n"
	},
	func(old, lines []string) string {
		return "*** Begin Patch\n*** Update File: src/a.py\n@@\n" + prefixed("-", old) + prefixed("+", lines) + "*** End Patch\n"
	},
}

func TestAnyContentSurvivesEveryFormatAndNoCutDoes(t *testing.T) {
	random := scripttest.NewRandom()
	content := func() []string {
		return strings.Split("x\n"+random.Text(6, "=======\n", "<<<<<<< SEARCH\n", ">>>>>>> REPLACE\n", "```\n", "@@\n", "-- a\n", "++ b\n",
			"*** End Patch\n", "\n", "  y\n", "diff --git a/x b/x\n")+"z", "\n")
	}
	for range 1500 {
		var reply string
		var want [][2][]string
		for range 1 + random.IntN(3) {
			edit := [2][]string{content(), content()}
			written := formats[random.IntN(len(formats))](edit[0], edit[1])
			reply += random.Text(3, "Some prose.\n", "\n", "- a point\n", "Title\n=======\n", "```sh\nls\n```\n") + "\n"
			reply += prefixed(random.Text(1, "   "), strings.Split(written, "\n"))
			want = append(want, edit)
		}
		if random.IntN(2) == 0 {
			reply = strings.ReplaceAll(reply, "\n", "\r\n")
		}
		if got, whole := edits(reply); !whole || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngives %+v", reply, Parse(reply, files))
		}
		cut := reply[:random.IntN(len(reply))]
		if got, whole := edits(cut); whole && len(got) > 0 && !reflect.DeepEqual(got, want[:len(got)]) {
			t.Fatalf("the cut reply\n%s\ngives %q", cut, got)
		}
	}
}

func edits(reply string) (found [][2][]string, whole bool) {
	for _, block := range Parse(reply, files) {
		if block.Fault != "" || block.Path != "src/a.py" {
			return nil, false
		}
		found = append(found, [2][]string{block.Target, block.Replacement})
	}
	return found, true
}

func FuzzParse(f *testing.F) {
	for _, format := range formats {
		f.Add(format([]string{"a"}, []string{"b"}))
	}
	f.Add("<think>x</think>\ndiff --git a/a b/b\nnew mode 100755\nrename from a\nrename to b\n--- a/a\n+++ b/b\n@@ -1,2 +1 @@\n a\n-b\n\\ No newline\n")
	f.Add("*** Begin Patch\n*** Add File: a\n+a\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n@@ e\n+f\n*** End of File\n*** End Patch")
	f.Add("**File:** [a.py](a.py)\n```diff\n a\n+b\n```\n")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, block := range Parse(reply, files) {
			if block.Line < 1 || block.Fault == "" && block.Path == "" {
				t.Fatalf("a block has no place: %+v", block)
			}
			for _, line := range slices.Concat(block.Target, block.Replacement) {
				if strings.Contains(line, "\n") || !strings.Contains(reply, line) {
					t.Fatalf("%q is no line of the reply", line)
				}
			}
			for _, pair := range block.Kept {
				if block.Target[pair.Old] != block.Replacement[pair.New] {
					t.Fatalf("context differs in %+v", block)
				}
			}
		}
	})
}
