package tokens

import (
	"strings"
	"testing"
)

// An estimate that is too high would refuse a prompt that fits. The counts are those of OpenAI's o200k_base.
func TestEstimateIsNearAndErrsLow(t *testing.T) {
	for text, count := range map[string]int{
		"The quick brown fox jumps over the lazy dog. ":                                      1001,
		"\tif err != nil {\n\t\treturn fmt.Errorf(\"cannot read %s: %w\", name, err)\n\t}\n": 2400,
		"2026-01-02 10:15:30 status installed libc6:amd64 2.36-9\n":                          2600,
		"今日は天気がいいので、公園へ散歩に行きます。":                                                             1600,
		"Сегодня хорошая погода, и мы идём гулять в парк. ":                                  1501,
		"----------------------------------------------------------------\n":                 200,
	} {
		if ratio := float64(Estimate(strings.Repeat(text, 100))) / float64(count); ratio < 0.65 || ratio > 1.25 {
			t.Errorf("%q: the estimate is %.2f of the count", text, ratio)
		}
	}
}
