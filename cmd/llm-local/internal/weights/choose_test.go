package weights

import (
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	for _, c := range []struct{ files, quant, want string }{
		{"m-Q8_0.gguf m-Q4_K_M.gguf m-Q2_K.gguf", "", "m-Q4_K_M.gguf"},
		{"m-UD-Q4_K_M.gguf m-Q4_K_M.gguf", "q4_k_m", "m-Q4_K_M.gguf"},
		{"m-UD-Q4_K_M.gguf m-Q4_K_M.gguf", "UD-Q4_K_M", "m-UD-Q4_K_M.gguf"},
		{"m.Q6_K_L.gguf m.q6_k.gguf", "Q6_K", "m.q6_k.gguf"},
		{"m-UD-Q4_K_M.gguf", "Q4_K_M", ""},
		{"m-BF16.gguf", "F16", ""},
		{"mmproj-F16.gguf m-odd.gguf README.md m-Q4_K_M.gguf.part", "", "m-odd.gguf"},
		{"a.gguf b.gguf", "", ""},
		{"a.gguf b.gguf", "b", "b.gguf"},
		{"Q8_0/m-Q8_0-00002-of-00002.gguf Q8_0/m-Q8_0-00001-of-00002.gguf", "Q8_0", "Q8_0/m-Q8_0-00001-of-00002.gguf"},
		{"m-Q8_0-00002-of-00002.gguf", "", ""},
		{".gguf ..gguf m\x1b.gguf", "", ""},
	} {
		files := strings.Fields(c.files)
		if got := choose(files, c.quant); got != c.want {
			t.Errorf("choose(%q, %q) = %q, want %q", c.files, c.quant, got, c.want)
		}
		for _, file := range models(files) {
			if got := choose(files, label(files, file)); got != file {
				t.Errorf("the label %q of %q chooses %q", label(files, file), file, got)
			}
		}
	}
}
