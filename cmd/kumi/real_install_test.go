package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

const installArea = "install"

// TestRealInstall has machine.sh build the packages and run this test again, in namespaces that end with it.
func TestRealInstall(t *testing.T) {
	if area := os.Getenv("KUMI_TEST_REAL"); area != installArea && area != "all" {
		t.Skip("builds and installs the packages; run make test-real AREA=install")
	}
	if runtime.GOOS != "linux" || os.Getuid() != 0 {
		t.Skip("dpkg and the mounts need root on Linux")
	}
	if machine := os.Getenv("KUMI_TEST_MACHINE"); machine != "" {
		runInstallScripts(t, machine)
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	again := exec.Command("sh", "testdata/real/install/machine.sh", self, "-test.run", "^TestRealInstall$", "-test.v="+strconv.FormatBool(testing.Verbose()))
	again.Dir, again.Stdout, again.Stderr = scripttest.Root(), t.Output(), t.Output()
	if err := again.Run(); err != nil {
		t.Fatal(err)
	}
}

// runInstallScripts gives each a home that belongs to nobody, and a PATH with nothing of the checkout's.
func runInstallScripts(t *testing.T, machine string) {
	params := scripttest.Params(t, "real", nil)
	setup := params.Setup
	params.Dir, params.WorkdirRoot = "", filepath.Join(machine, "work")
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		env.Setenv("MACHINE", machine)
		env.Setenv("ROOT", filepath.Join(machine, "source"))
		env.Setenv("PATH", filepath.Join(machine, "tools")+":/usr/sbin:/usr/bin:/sbin:/bin:"+filepath.Join(env.WorkDir, ".home", ".mock"))
		return exec.Command("chown", "-hR", "nobody:", env.WorkDir).Run()
	}
	// One at a time, since the .deb changes what the others would find on PATH.
	scripts, _ := filepath.Glob(filepath.Join(scripttest.Root(), "testdata", "real", installArea, "*.txt"))
	for _, script := range scripts {
		runScript(t, installArea, params, script)
	}
}
