package fence

import (
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestFirst(t *testing.T) {
	for text, want := range map[string]string{
		"```\na\n```": "a\n",
		"Use ```x``` or:\r\n~~~py\r\na\r\n~~~\r\n": "a\r\n",
		"```x``` is inline\n```\na\n```":           "a\n",
		"````md\n```\na\n```\n````":                "```\na\n```\n",
		"1. Run:\n   ```\n   a\n\n    b\n   ```":   "a\n\n b\n",
		"- ```\n  a\n  ```":                        "a\n",
		"> ```\n> > a\n> ```":                      "> a\n",
		"```md\n```sh\nmake\n```\nmore\n```":       "```sh\nmake\n```\nmore\n",
		"```md\na\n```\n```sh\nb\n```":             "a\n",
		"```\na\n    ```\n```":                     "a\n    ```\n",
	} {
		if code, found := First(text); !found || code != want {
			t.Errorf("First(%q) = %q, %t; want %q", text, code, found, want)
		}
	}
	for _, text := range []string{"", "prose", "``\na\n``", "```\nnever closed", "```md\n```\nmake\n```\nmore\n```"} {
		if code, found := First(text); found {
			t.Errorf("First(%q) found %q", text, code)
		}
	}
}

func TestNothingClosesTheFenceAroundIt(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		text := strings.TrimSuffix(random.Text(12, "`", "```", "~~~", "\n", " ", "\t", ">", "a"), "\n") + "\n"
		if code, _ := First(Around(text)); code != text {
			t.Fatalf("%q came back as %q", text, code)
		}
	}
}
