package main

import (
	"os"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) { scripttest.Run(t, "agent-ui", scripttest.Commands{"plain": plain}) }

// plain takes the control sequences out of the last stdout.
func plain(ts *testscript.TestScript, _ bool, _ []string) {
	text := ts.ReadFile("stdout")
	_, _ = ts.Stdout().Write([]byte(ansi.Strip(text)))
}
