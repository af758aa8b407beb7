package answer

import (
	"fmt"
	"math"
	"strconv"

	"kumi/lib/term"
	"kumi/lib/wire"
)

// TellUsage writes the line that --usage asks for.
func TellUsage(used wire.Usage) {
	if used == (wire.Usage{}) {
		term.Warn("no usage was reported")
		return
	}
	line := fmt.Sprintf("%d tokens in%s, %d out%s", used.InputTokens, among(used.CachedTokens, "cached"), used.OutputTokens, among(used.ReasoningTokens, "reasoning"))
	if used.Cost > 0 {
		line += ", " + Dollars(used.Cost)
	}
	term.Warn("%s", line)
}

func among(tokens int, kind string) string {
	if tokens == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d %s)", tokens, kind)
}

// Dollars writes a cost in cents, or in three digits if it is less than a dollar.
func Dollars(cost float64) string {
	decimals := 2
	if cost > 0 && cost < 1 {
		decimals -= int(math.Floor(math.Log10(cost)))
	}
	return "$" + strconv.FormatFloat(cost, 'f', decimals, 64)
}
