package complete

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestQuotedWordsAreReadBack(t *testing.T) {
	random := scripttest.NewRandom()
	var words []string
	script := `printf '%s\n'`
	for range 600 {
		word := "w" + random.Text(5, " ", "'", `"`, `\`, "$HOME", "$(id)", "`", "!", "*", "{a,b}", "~", "#", ";", "&", "|", "<", "2>", "=", ":", "é")
		open := []string{"", "'", `"`}[random.IntN(3)]
		written := quote(word, 0)
		if open != "" {
			// As readline closes it.
			written = open + strings.TrimSuffix(quote(word, rune(open[0])), open) + open
		}
		words, script = append(words, word), script+" "+written
	}
	if got := readLine(script).words[2:]; !slices.Equal(got, words) {
		t.Errorf("readLine got %q\nwant %q", got, words)
	}
	printed, err := exec.Command("bash", "-c", script).Output()
	if got := strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n"); err != nil || !slices.Equal(got, words) {
		t.Errorf("bash got %q, %v\nwant %q", got, err, words)
	}
}

func TestRedirectionsAreNoArguments(t *testing.T) {
	for text, want := range map[string]line{
		"llm <in 2>>log -m ": {words: []string{"llm", "-m", ""}},
		"llm hi> o":          {words: []string{"llm", "hi", "o"}, redirects: true},
		"llm '>' \"a b":      {words: []string{"llm", ">", "a b"}, open: '"'},
	} {
		if got := readLine(text); !slices.Equal(got.words, want.words) || got.open != want.open || got.redirects != want.redirects {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
