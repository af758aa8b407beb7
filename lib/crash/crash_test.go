package crash

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPanicLeavesAReportAndOneLine(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	err := func() (err error) {
		defer Recover(&err)
		panic("first\nsecond")
	}()
	path := filepath.Join(state, "kumi", "crashes.log")
	if err == nil || strings.Contains(err.Error(), "\n") || !strings.HasSuffix(err.Error(), path) {
		t.Errorf("the error is %q", err)
	}
	if report, _ := os.ReadFile(path); !strings.Contains(string(report), "second\n") || !strings.Contains(string(report), "crash_test.go") {
		t.Errorf("the report is %q", report)
	}
}
