package main

import (
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) {
	scripttest.Run(t, "apply", scripttest.Commands{"put": put, "holds": holds, "send": send})
}

func unescape(ts *testscript.TestScript, text string) string {
	plain, err := strconv.Unquote(`"` + text + `"`)
	ts.Check(err)
	return plain
}

// put writes FILE from TEXT, in which Go's escapes work.
func put(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o644))
}

// holds checks that FILE is TEXT, to the byte.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	if content := ts.ReadFile(args[0]); content != unescape(ts, args[1]) {
		ts.Fatalf("%s holds %q", args[0], content)
	}
}

// send runs apply, expects STATUS, and gives it either a REPLY or a block of PATH, TARGET and REPLACEMENT.
func send(ts *testscript.TestScript, _ bool, args []string) {
	reply := args[1]
	if len(args) == 4 {
		reply += `\n<<<<<<< TARGET\n` + args[2] + `=======\n` + args[3] + `>>>>>>> REPLACE\n`
	}
	put(ts, false, []string{".reply", reply})
	if ts.Exec("sh", "-c", `apply <.reply; [ $? = "$0" ]`, args[0]) != nil {
		ts.Fatalf("the exit status is not %s", args[0])
	}
}
