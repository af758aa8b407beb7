package settings

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kumi/lib/config"
	"kumi/lib/scripttest"
)

// However the file is written, it holds just what was set, and keeps its comment.
func TestChangesAddUp(t *testing.T) {
	starts := []string{
		"# kept",
		"# opening\n\n# kept\n[aliases]\n",
		"aliases.a = 'x' # kept\r\n",
		"# kept\nproviders = { p = { api = 'x' } }\n",
		"# kept\n[providers.p.params]\nA = '''\n[x]\n'''\n[aliases]\n",
		"providers = {\r\n# kept\r\n  p = { params = { B = 'a, }', # b, c\r\n A = '#' }, api='x' } # p\r\n}\r\n",
		"[providers.p]\nparams = {\n# kept\n  A = '=',\n  B = 'x',\n}\n",
		"# kept\naliases = {}\nproviders = {p.api='x',p.params.A='y'}",
		"[providers]\n# kept\np.api = 'x'\np.params.B = '#'\n",
	}
	keys := []string{"model", "aliases.a", "aliases.b", "providers.p.api", "providers.p.params.A", "providers.p.params.B", "providers.q.key_command"}
	path := filepath.Join(t.TempDir(), "config.toml")
	file := &File{File: config.File{Path: path}}
	read := func() (map[string]any, string) {
		content, _ := os.ReadFile(path)
		values, err := file.Values(content)
		if err != nil {
			t.Fatalf("%v in\n%s", err, content)
		}
		set := map[string]any{}
		for _, value := range values {
			set[value.Key.String()] = value.Value
		}
		return set, string(content)
	}
	random := scripttest.NewRandom()
	for round := range 180 {
		if err := os.WriteFile(path, []byte(starts[round%len(starts)]), 0o600); err != nil {
			t.Fatal(err)
		}
		want, before := read()
		for range 8 {
			key, value := keys[random.IntN(len(keys))], "v"+random.Text(4, "a", `"`, "#", "\n", `\`, "é", "=", "[")
			var err error
			if want[key] = value; random.IntN(4) == 0 {
				delete(want, key)
				err = file.Unset(t.Context(), key)
			} else {
				_, err = file.Set(t.Context(), key, value)
			}
			got, after := read()
			if err != nil || !maps.Equal(got, want) || strings.Contains(before, "\n# kept") && !strings.Contains(after, "# kept") {
				t.Fatalf("%s = %q: %v\nbefore:\n%s\nafter:\n%s", key, value, err, before, after)
			}
			before = after
		}
	}
}

func TestInlineTableStaysAsWritten(t *testing.T) {
	const lines = "{\n    z = 1.50, # why z\n    a = 2,\n    m = 3 # why m\n}"
	for _, c := range []struct {
		written, key string
		value        any
		want         string
	}{
		{"{ z = 0x10, a = 'x' }", "a", "y", `{ z = 0x10, a = "y" }`},
		{"{ z = 1, a = 2 }", "b", true, "{ z = 1, a = 2, b = true }"},
		{"{ z = 1, a = 2 }", "z", nil, "{ a = 2 }"},
		{"{ z = 1, a = 2 }", "a", nil, "{ z = 1 }"},
		{"{}", "a.b", true, "{ a.b = true }"},
		{"{ a.b = 1, z = 2, a.c = 3 }", "a", true, "{ z = 2, a = true }"},
		{lines, "a", true, "{\n    z = 1.50, # why z\n    a = true,\n    m = 3 # why m\n}"},
		{lines, "a", nil, "{\n    z = 1.50, # why z\n    m = 3 # why m\n}"},
		{lines, "b", true, "{\n    z = 1.50, # why z\n    a = 2,\n    m = 3, # why m\n    b = true\n}"},
	} {
		if got := setIn(c.written, strings.Split(c.key, "."), c.value); got != c.want {
			t.Errorf("%s = %v in %s gives\n%s\nand not\n%s", c.key, c.value, c.written, got, c.want)
		}
	}
}

func TestListKeepsTheCommentsOfWhatStays(t *testing.T) {
	const lines = "[ # mine\n    # builds\n    'a',  # why a\n    'b#', # why b\n    # 'old',\n]"
	for _, c := range []struct {
		written string
		items   []any
		want    string
	}{
		{"['a', 'b']", []any{"b"}, `["b"]`},
		{lines, []any{"a", "c"}, "[ # mine\n    # builds\n    \"a\",  # why a\n    \"c\",\n    # 'old',\n]"},
		{lines, []any{"b#"}, "[ # mine\n    # builds\n    \"b#\", # why b\n    # 'old',\n]"},
		{lines, []any{"b#", "a"}, "[ # mine\n    \"b#\", # why b\n    # builds\n    \"a\",  # why a\n    # 'old',\n]"},
		{lines, []any{}, "[ # mine\n    # builds\n    # 'old',\n]"},
		{"[80, 81, # web\r\n\t5432]", []any{int64(80), int64(5432)}, "[\r\n\t80, # web\r\n\t5432,\r\n]"},
		{"['''\na''']", []any{"b"}, `["b"]`},
	} {
		if got := setIn(c.written, nil, c.items); got != c.want {
			t.Errorf("%v in place of %s gives\n%s\nand not\n%s", c.items, c.written, got, c.want)
		}
	}
}
