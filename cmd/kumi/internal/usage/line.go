package usage

import (
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// tally is one core's share of the sums.
type tally struct {
	period       Period
	sums         map[dayGroup]*Sum
	damaged      int
	firstDamaged map[string]int
}

// dayGroup is a Group whose day is not spelt out, which would take longer than all else in a line.
type dayGroup struct {
	day         date
	model, tool string
}

type date struct {
	year  int
	month time.Month
	day   int
}

func (d date) Format(layout string) string {
	return time.Date(d.year, d.month, d.day, 0, 0, 0, 0, time.UTC).Format(layout)
}

func newTally(period Period) *tally {
	return &tally{period: period, sums: map[dayGroup]*Sum{}, firstDamaged: map[string]int{}}
}

func (t *tally) take(b block) {
	number := b.line - 1
	for line := range strings.Lines(strings.TrimPrefix(b.text, "\ufeff")) {
		number++
		c, sound := parse(line)
		switch {
		case !sound && strings.TrimSpace(line) == "":
		case !sound:
			if t.damaged++; t.firstDamaged[b.file] == 0 {
				t.firstDamaged[b.file] = number
			}
		case !c.time.Before(t.period.Since) && c.time.Before(t.period.Until):
			t.add(&c)
		}
	}
}

func (t *tally) add(c *call) {
	group := dayGroup{model: c.model, tool: c.tool}
	group.day.year, group.day.month, group.day.day = c.time.In(t.period.Until.Location()).Date()
	sum := t.sums[group]
	if sum == nil {
		sum = &Sum{}
		t.sums[dayGroup{group.day, strings.Clone(c.model), strings.Clone(c.tool)}] = sum // so that the block can be freed
	}
	sum.add(&c.Sum)
}

type call struct {
	time        time.Time
	model, tool string
	Sum
}

// mostTokens is far beyond any call, and keeps a sum from overflowing.
const mostTokens = 1e12

func parse(line string) (c call, sound bool) {
	if !gjson.Valid(line) {
		return c, false
	}
	sound, c.Calls, c.Unpriced = true, 1, 1
	counts := 0
	count := func(value gjson.Result) int {
		sound = sound && value.Type == gjson.Number && value.Num >= 0 && value.Num < mostTokens && value.Num == math.Trunc(value.Num)
		return int(value.Num)
	}
	for name, value := range gjson.Parse(line).ForEach {
		switch name.Str {
		case "time":
			c.time, _ = time.Parse(time.RFC3339, value.Str) // which leaves it zero
		case "model":
			c.model = value.Str
		case "tool":
			c.tool = value.Str
		case "input_tokens":
			c.InputTokens, counts = count(value), counts+1
		case "output_tokens":
			c.OutputTokens, counts = count(value), counts+1
		case "cached_tokens":
			c.CachedTokens = count(value)
		case "cache_write_tokens":
			c.CacheWriteTokens = count(value)
		case "reasoning_tokens":
			c.ReasoningTokens = count(value)
		case "cost":
			c.Cost, c.Unpriced = value.Num, 0
			sound = sound && value.Type == gjson.Number && value.Num >= 0 && value.Num < mostTokens
		case "estimated":
			if value.Type == gjson.True {
				c.Estimated = 1
			}
		}
	}
	if c.Unpriced > 0 {
		c.unpriced = c.Usage
	}
	return c, sound && counts == 2 && !c.time.IsZero() && c.model != "" && c.tool != ""
}
