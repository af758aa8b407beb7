// Package ledger records what each call used, and never what was said.
package ledger

import (
	"cmp"
	"os"
	"strconv"
	"sync"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Ledger appends to one file a month. Each line is one write, so processes need no lock.
type Ledger struct {
	mu     sync.Mutex
	name   string
	file   *os.File
	warned bool
}

// Record adds one call. A ledger that cannot be written does not undo the answer, so that is only a warning.
func (l *Ledger) Record(model string, usage wire.Usage, estimated bool) {
	now := time.Now().UTC()
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	if name := now.Format("usage/2006-01.jsonl"); name != l.name {
		_ = l.file.Close()
		l.name = name
		l.file, err = dirs.OpenLog(name)
	}
	if err == nil {
		_, err = l.file.Write(line(now, model, usage, estimated))
	}
	if err != nil && !l.warned {
		l.warned = true
		term.Warn("the usage was not recorded: %v", err)
	}
}

// line does without the encoder, whose first use of a type is a fiftieth of a short call.
func line(now time.Time, model string, usage wire.Usage, estimated bool) []byte {
	text := now.AppendFormat(append(make([]byte, 0, 256), `{"time":"`...), time.RFC3339)
	text = wire.AppendString(append(text, `","tool":`...), cmp.Or(os.Getenv(sibling.CallerVariable), term.Program))
	text = wire.AppendString(append(text, `,"model":`...), model)
	names := []string{"input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "reasoning_tokens"}
	for i, count := range []int{usage.InputTokens, usage.OutputTokens, usage.CachedTokens, usage.CacheWriteTokens, usage.ReasoningTokens} {
		if count > 0 || i < 2 {
			text = strconv.AppendInt(append(text, `,"`+names[i]+`":`...), int64(count), 10)
		}
	}
	if usage.Cost > 0 {
		text = strconv.AppendFloat(append(text, `,"cost":`...), usage.Cost, 'g', 9, 64)
	}
	if estimated {
		text = append(text, `,"estimated":true`...)
	}
	return append(text, "}\n"...)
}
