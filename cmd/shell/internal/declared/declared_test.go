package declared

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestReadsWhatBashPrints(t *testing.T) {
	random := scripttest.NewRandom()
	for _, setup := range []string{"LC_ALL=C", "LC_ALL=C.UTF-8", "set -o posix"} {
		values, names, script := map[string]string{}, []string{}, setup
		var env []string
		for i := range 300 {
			name := fmt.Sprint("V", i)
			values[name] = random.Text(8, "a", "7", " ", "=", `\`, `"`, "'", "$", "`", "\n", "\t", "\x1b", "\x02", "é", "\xff", "\ndeclare -x ", "\nalias ")
			env, names = append(env, name+"="+values[name]), append(names, name)
			script += fmt.Sprintf(`; alias %s="$%[1]s"`, name)
		}
		bash := exec.Command("bash", "--norc", "-c", script+`; export -p; printf '\0'; alias -p`)
		bash.Env = env
		printed, err := bash.Output()
		if err != nil {
			t.Fatal(err)
		}
		exports, aliases, _ := strings.Cut(string(printed), "\x00")
		read := Exports(exports)
		for name, value := range values {
			if got, found := read[name]; !found || got != value {
				t.Fatalf("with %s, %q was read as %q", setup, value, got)
			}
		}
		if slices.Sort(names); !slices.Equal(Names("", aliases), names) {
			t.Fatalf("with %s, the aliases were read as %q", setup, Names("", aliases))
		}
	}
}
