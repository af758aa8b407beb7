package skill

import (
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"kumi/lib/scripttest"
)

var parts = []string{"a", "Use when", "é", "語", " ", " ", ": ", ":", "\n", "\n  ", "#", " #", "'", `"`, `\`, "- ", "[", "]", "{", "|", ">", "*", "&", "!", "---", "\t", "name: x", "\x1b", "\u202e", "..", "/"}

func TestWhatYAMLWritesIsReadBack(t *testing.T) {
	random := scripttest.NewRandom()
	for range 3000 {
		description := "d" + random.Text(12, parts...)
		front, err := yaml.Marshal(map[string]string{"name": "pdf", "description": description})
		if err != nil {
			t.Fatal(err)
		}
		// An entry that is not YAML must not change how the others are read.
		text := "---\n" + string(front) + random.Text(1, "argument-hint: [file] [count]\n") + "disable-model-invocation: true\n---\nBody\n"
		text = random.Text(1, "\ufeff") + strings.ReplaceAll(text, "\n", []string{"\n", "\r\n", "\r"}[random.IntN(3)])
		skill, err := Parse("pdf", []byte(text))
		if err != nil || skill.Description != Line(description) || skill.Name != "pdf" || skill.Body != "Body" || !skill.UserOnly {
			t.Fatalf("%q gives %+v, %v", text, skill, err)
		}
	}
}

func TestAnyFrontMatterGivesSafeTextOrAFault(t *testing.T) {
	random, loaded := scripttest.NewRandom(), 0
	for range 5000 {
		text := "---\nname: " + random.Text(5, parts...) + "\ndescription: " + random.Text(10, parts...) + "\n---\n"
		skill, err := Parse("folder", []byte(text))
		if err != nil {
			continue
		}
		loaded++
		if name := skill.Name; !filepath.IsLocal(name) || strings.ContainsAny(name, "/ \n'\"\\*&|!#") || strings.ContainsAny(name[:1], "-.") || Slug(name) != name ||
			skill.Description == "" || strings.ContainsAny(skill.Description, "\n\t\x1b\u202e") {
			t.Fatalf("%q gives %+v", text, skill)
		}
	}
	if loaded < 2500 {
		t.Fatalf("only %d loaded", loaded)
	}
}

func TestDescriptionsThatAreNotYAML(t *testing.T) {
	for written, want := range map[string]string{
		"Use when: it rains":                    "Use when: it rains",
		"\n  Use when: it rains\n  or snows":    "Use when: it rains or snows",
		"\n  Use when: it rains":                "Use when: it rains",
		`"Quoted" at the start`:                 `"Quoted" at the start`,
		`'It's quoted'`:                         "It's quoted",
		"`code` first\n# a comment\nlicense: x": "`code` first",
		">\nnot indented":                       "not indented",
		"[Beta]":                                "[Beta]",
		"*bold* start":                          "*bold* start",
		"1.10":                                  "1.10",
	} {
		if skill, err := Parse("a", []byte("---\ndescription: "+written+"\n---\n")); err != nil || skill.Description != want {
			t.Errorf("%q gives %+v, %v", written, skill, err)
		}
	}
}
