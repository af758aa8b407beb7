package main

import (
	"cmp"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/files"
	"kumi/lib/scripttest"
)

type pendingKey struct{}

// pending holds the examples of a page that its transcript has not yet run or excused.
type pending struct {
	examples []*example
	standIns []string
}

// TestExamples runs the examples of each page by the transcript of its name. docs/development.md has the commands.
func TestExamples(t *testing.T) {
	params := scripttest.Params(t, "examples", scripttest.Commands{
		"example": runExample, "save": saveExample, "unrun": excuseExample, "standin": standIn, "pdf": scripttest.WritePDF, "image": writeImage,
	})
	examples := map[string][]*example{}
	for _, p := range readManual(t) {
		transcript := filepath.Join(params.Dir, p.name+".txt")
		if _, err := os.Stat(transcript); err == nil {
			examples[p.name], params.Files = p.examples, append(params.Files, transcript)
		} else if len(p.examples) > 0 && p.name != "recipes" { // which TestRecipes runs
			t.Errorf("%s.md has examples, and no testdata/examples/%[1]s.txt to run them", p.name)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	engine, setup := filepath.Join(cache, "kumi-test", "pdf", "kumi", "pdf"), params.Setup
	params.Dir, params.Setup = "", func(env *testscript.Env) error {
		name, t := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-"), env.T().(testing.TB)
		left := &pending{examples: slices.Clone(examples[name])}
		env.Values[pendingKey{}] = left
		t.Cleanup(func() {
			for _, e := range left.examples {
				if !t.Skipped() && !t.Failed() {
					t.Errorf("%s.md has an example that is neither run nor listed as unrun: %s", name, e.text)
				}
			}
		})
		// The PDF engine is compiled once, for all tests.
		return cmp.Or(setup(env), os.MkdirAll(engine, 0o700), files.Point(filepath.Join(env.Getenv("HOME"), ".cache", "kumi", "pdf"), engine), makeProject(env))
	}
	testscript.Run(t, params)
}

// makeProject starts a transcript in the folder app, with the files of its folder bin as programs.
func makeProject(env *testscript.Env) error {
	nameAuthor(env)
	env.Cd = filepath.Join(env.WorkDir, "app")
	env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+env.Getenv("PATH"))
	stubs, _ := filepath.Glob(filepath.Join(env.WorkDir, "bin", "*"))
	for _, stub := range stubs {
		if err := os.Chmod(stub, 0o700); err != nil {
			return err
		}
	}
	env.Defer(func() { // these outlive their caller
		for _, words := range [][]string{{"shell", "stop", "--all"}, {"browse", "close"}} {
			stop := exec.Command(filepath.Join(env.Getenv("BIN"), words[0]), words[1:]...)
			stop.Env = env.Vars
			_ = stop.Run()
		}
	})
	return os.MkdirAll(env.Cd, 0o700)
}

// take returns the first pending example that starts so.
func take(ts *testscript.TestScript, start string) *example {
	left := ts.Value(pendingKey{}).(*pending)
	at := slices.IndexFunc(left.examples, func(e *example) bool { return strings.HasPrefix(e.text, start) })
	if at < 0 || start == "" {
		ts.Fatalf("the page has no further example that starts with %q", start)
	}
	found := left.examples[at]
	left.examples = slices.Delete(left.examples, at, at+1)
	return found
}

// ownPort matches what the proxy variables would not keep within the test.
var ownPort = regexp.MustCompile(`localhost|127\.0\.0\.1|\[::1]`)

// script joins examples for one bash, and returns the lines that the page says they print.
func script(ts *testscript.TestScript, starts []string) (text string, shown []string) {
	var texts []string
	for _, start := range starts {
		e := take(ts, start)
		texts, shown = append(texts, e.text), append(shown, e.shown...)
	}
	replacer := strings.NewReplacer(ts.Value(pendingKey{}).(*pending).standIns...)
	text = replacer.Replace(strings.Join(texts, "\n(exit $?)\n")) // set -e alone lets a failure before && pass
	ts.Logf("%s", text)
	if ownPort.MatchString(strings.ReplaceAll(text, ts.Getenv("MOCK"), "")) {
		ts.Fatalf("this names a server on this machine; give it a standin")
	}
	return "set -eo pipefail\n" + text, strings.Split(replacer.Replace(strings.Join(shown, "\n")), "\n")
}

// runExample is `example START…`.
func runExample(ts *testscript.TestScript, negated bool, starts []string) {
	text, shown := script(ts, starts)
	if err := ts.Exec("bash", "-c", text); (err != nil) != negated {
		ts.Fatalf("the example ended with %v", err)
	}
	for _, line := range shown {
		if start, _, _ := strings.Cut(line, "…"); !strings.Contains(ts.ReadFile("stdout"), strings.TrimSpace(start)) {
			ts.Fatalf("the page shows a line that was not printed: %s", line)
		}
	}
}

// saveExample is `save FILE START…`, for those that need a terminal, the background or the agent's shell. FILE.shown gets what the page says they print.
func saveExample(ts *testscript.TestScript, _ bool, args []string) {
	text, shown := script(ts, args[1:])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".shown"), []byte(strings.Join(shown, "\n")+"\n"), 0o600))
}

// excuseExample is `unrun REASON START…`.
func excuseExample(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 || args[0] == "" {
		ts.Fatalf("usage: unrun REASON START…")
	}
	for _, start := range args[1:] {
		take(ts, start)
	}
}

// standIn is `standin TEXT REPLACEMENT`, for an address in the examples that follow.
func standIn(ts *testscript.TestScript, _ bool, args []string) {
	left := ts.Value(pendingKey{}).(*pending)
	left.standIns = append(left.standIns, args[0], args[1])
}

// writeImage is `image FILE…`: a PNG or JPEG, 1024 pixels a side, that is black but for a white corner.
func writeImage(ts *testscript.TestScript, _ bool, names []string) {
	picture := image.NewGray(image.Rect(0, 0, 1024, 1024))
	for i := range 256 * 256 {
		picture.SetGray(i%256, i/256, color.Gray{Y: 255})
	}
	for _, name := range names {
		var encoded strings.Builder
		if filepath.Ext(name) == ".png" {
			ts.Check(png.Encode(&encoded, picture))
		} else {
			ts.Check(jpeg.Encode(&encoded, picture, nil))
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(encoded.String()), 0o600))
	}
}
