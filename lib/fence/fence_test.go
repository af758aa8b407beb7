package fence

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"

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

func TestAHeadingFollowsWhatIsClosed(t *testing.T) {
	random := scripttest.NewRandom()
	for range 5000 {
		text := random.Text(8, "a\n", "\n", "# a\n", "```\n", "```go\r\n", "````\n", "~~~\n", "  ```\n", "   ```\n", "    ```\n", "- a\n", "1. a\n", "- ```\n", "> ```\n", "> a\n", "``` a`\n")
		closed := Closed(text)
		var page strings.Builder
		if err := goldmark.Convert([]byte(closed+"\n\n## next\n"), &page); err != nil || !strings.HasSuffix(page.String(), "<h2>next</h2>\n") || Closed(closed) != closed {
			t.Fatalf("%q is closed as %q", text, closed)
		}
	}
}
