package tasks

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A check that passes at the start, or cannot pass, measures nothing.
func TestEachCheckDecides(t *testing.T) {
	all, err := Named(nil)
	if err != nil || len(all) < 30 {
		t.Fatal(len(all), err)
	}
	if judged, _ := Named([]string{Judged}); len(judged)*3 != len(all) {
		t.Errorf("%d of %d tasks are judged, and not a third", len(judged), len(all))
	}
	for _, task := range all {
		t.Run(task.Name, func(t *testing.T) {
			t.Parallel()
			if output, err := runAfresh(t, task, task.setup, task.solution, task.check); err != nil {
				t.Errorf("the solution fails: %v\n%s", err, output)
			}
			if _, err := runAfresh(t, task, task.setup, task.check); err == nil {
				t.Error("the check passes with nothing done")
			}
		})
	}
}

func runAfresh(t *testing.T, task Task, scripts ...string) (output []byte, err error) {
	dir := t.TempDir()
	for name, content := range task.files {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, script := range scripts {
		argv := bash(script)
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir}
		if output, err = cmd.CombinedOutput(); err != nil {
			break
		}
	}
	return output, err
}
