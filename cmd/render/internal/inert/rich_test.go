package inert

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestGrowingEndsAsTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"plain *words*\n", "# heading\n", "1. one\n", "2. two\n", "- [x] item\n", "  indented\n", "    code\n", "```go\n", "```\n",
		"> quote\n", "| a | b |\n|---|---|\n| 1 | 2 |\n", "===\n", "$$\n", "\n", "\n", "\n", "é https://example.com\n",
	}
	settled := 0
	for range 1500 {
		var markdown string
		for range 14 {
			markdown += pieces[random.IntN(len(pieces))]
		}
		var final, rest string
		for taken, end := 0, 0; end < len(markdown); {
			end = min(len(markdown), end+1+random.IntN(9))
			part, err := Rich(markdown[taken:end], true)
			if err != nil {
				t.Fatal(err)
			}
			final, rest, taken = final+part.Final, part.Text, taken+part.Taken
		}
		if whole, _ := Rich(markdown, false); final+rest != whole.Text {
			t.Fatalf("%q\nin pieces: %q\nwhole:     %q", markdown, final+rest, whole.Text)
		}
		settled += len(final)
	}
	if settled == 0 {
		t.Error("no block was ever final")
	}
}

func TestRichRunsAndLoadsNothing(t *testing.T) {
	for markdown, want := range map[string]string{
		"<script>x</script>":                       "<p>&lt;script&gt;x&lt;/script&gt;</p>",
		"[a](javascript:x) [b](//host/c)":          "<p>a b</p>",
		"![a](https://example.com/a.png)":          `<p><a href="https://example.com/a.png" class="image">a</a></p>`,
		`![a](<out/a "b".png>)`:                    `<p><a href="" class="image" data-path="out/a &quot;b&quot;.png">a</a></p>`,
		"[a](main.go:12)":                          `<p><a href="" data-path="main.go:12">a</a></p>`,
		"```\"><b>\n<i>\n```":                      `<pre data-language="&#34;&gt;&lt;b&gt;"><code>&lt;i&gt;` + "\n</code></pre>",
		"```go\nreturn \"<\"\n```":                 `<pre data-language="go"><code><span class="magenta">return</span> <span class="green">&#34;&lt;&#34;</span>` + "\n</code></pre>",
		"a[^1] [b]\n\n[^1]: note\n\n[b]: http://c": "<p>a[^1] <a href=\"http://c\">b</a></p>\n<p>[^1]: note</p>",
		"| a |\n|--:|":                             "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
	} {
		if got, err := Rich(markdown, false); err != nil || strings.TrimSpace(got.Text) != want {
			t.Errorf("%q is %q, not %q (%v)", markdown, got.Text, want, err)
		}
	}
}
