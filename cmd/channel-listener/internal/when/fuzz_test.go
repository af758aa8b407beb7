package when

import (
	"testing"
	"time"
)

// A moment that is understood is understood again as it is written down.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"in 2h30m", "tomorrow 9am", "2027-03-01 14:00", "17:45", "+3d"} {
		f.Add(text)
	}
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		moment, err := Parse(text, now)
		if err != nil {
			return
		}
		if again, err := Parse(moment.Format(time.RFC3339Nano), now); err != nil || !again.Equal(moment) {
			t.Errorf("%v came back as %v, %v", moment, again, err)
		}
	})
}
