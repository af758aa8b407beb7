package scripttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// nobody is the uid and gid of the second run.
const nobody = 65534

// rootVariable names the copy of the source tree that such a run can read.
const rootVariable = "KUMI_TEST_ROOT"

// canConfine asks bubblewrap and not sandbox, whose own faults must fail a test.
var canConfine = sync.OnceValue(func() bool {
	said, err := exec.Command("bwrap", "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc", "true").CombinedOutput()
	if err != nil {
		fmt.Printf("skipping the tests that need a sandbox: %v %s\n", err, said)
	}
	return err == nil
})

// condition answers [sandbox] and [superuser].
func condition(name string) (bool, error) {
	switch name {
	case "sandbox":
		return canConfine(), nil
	case "superuser":
		return os.Getuid() == 0, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

// Unprivileged runs the tests that match a pattern again as a user who is not root, if this one is.
// That user gets copies of the programs, and of testdata, docs and prompts as $ROOT.
func Unprivileged(t *testing.T, pattern string) {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("the first run was not as root")
	}
	top, err := os.MkdirTemp("", "unprivileged")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer os.RemoveAll(top)
	self, err := os.Executable()
	must(err)
	copied := exec.Command("sh", "-ec", `mkdir bin tmp; find "$1" -maxdepth 1 -type f -exec cp {} bin \;; cp "$2" test
		cp -R "$3/testdata" "$3/docs" "$3/prompts" .; chmod -R a+rX .`, "sh", Bin(t), self, Root())
	copied.Dir = top
	if said, err := copied.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	home := filepath.Join(top, "tmp")
	must(os.Chown(home, nobody, nobody))
	reachable := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return strings.HasPrefix(folder, os.Getenv("HOME")+"/") })
	again := exec.Command(filepath.Join(top, "test"), "-test.run", pattern)
	again.Dir, again.Env = home, []string{
		"PATH=" + strings.Join(reachable, ":"), "HOME=" + home, "TMPDIR=" + home, "KUMI_TEST_BIN=" + filepath.Join(top, "bin"), rootVariable + "=" + top,
	}
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if said, err := again.CombinedOutput(); err != nil || strings.Contains(string(said), "no tests to run") {
		t.Fatalf("as uid %d: %v\n%s", nobody, err, said)
	}
}
