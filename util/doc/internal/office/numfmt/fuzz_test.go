package numfmt

import (
	"testing"
	"unicode/utf8"
)

func FuzzFormat(f *testing.F) {
	for _, code := range []string{`#,##0.00_);[Red](#,##0.00);"-";@`, "[$-409]d-mmm-yy h:mm:ss.0 AM/PM", "[>=100]# ??/??", "0.0E+00%", "[h]:mm"} {
		f.Add(code, 45000.125)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		format := New(code, false)
		shown, _ := format.Number(value)
		if format.ChangesText() {
			shown += format.Text("a")
		}
		if utf8.ValidString(code) && !utf8.ValidString(shown) {
			t.Errorf("it shows %q", shown)
		}
	})
}
