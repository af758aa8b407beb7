package turn

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"strings"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/input"
	"kumi/lib/tokens"
	"kumi/lib/wire"
	"kumi/prompts"
)

const (
	// A summary is asked to have at most this many words, and fewer for a small context.
	mostWords, leastWords = 800, 50
	// runawayBytes for each of those words is where a model is taken to be repeating itself, as small ones do.
	runawayBytes = 40
	// leastPiece, in bytes, is where an overflow is no longer blamed on the piece.
	leastPiece = 1000
)

// answerParams are about the user's answer, and would cut or bend a summary.
// The others stay, since they may say where a request is allowed to go.
var answerParams = []string{
	"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "maxTokens", "num_predict",
	"stop", "stop_sequences", "response_format", "format", "tool_choice", "parallel_tool_calls",
}

// summarise folds the replaced messages into the summary so far, in as many pieces as the context needs.
func (c *compactor) summarise(ctx context.Context, p plan) (string, error) {
	summary, rest := p.Summary.Content, transcript(p.replaced)
	size, total, estimate := len(rest), len(rest), max(1, tokens.Estimate(rest))
	for wasCut := false; rest != ""; {
		if c.limit > 0 {
			size = min(size, max(leastPiece, total*(c.limit/2)/estimate))
		}
		piece := firstPiece(rest, size)
		next, err := c.extend(ctx, summary, piece)
		switch {
		case err == nil:
			summary, rest = next, rest[len(piece):]
		case wire.IsOverflow(err) && len(piece) > leastPiece:
			c.heed(err)
			size = max(leastPiece, len(piece)/2)
		case wire.AsFailure(err).Kind == wire.KindLength && len(piece) > leastPiece && !wasCut:
			// The piece may have left a small context no room for the summary.
			size, wasCut = max(leastPiece, len(piece)/2), true
		case wire.AsFailure(err).Kind == wire.KindLength: // which a caller would take for a cut answer
			return "", wire.Failf(wire.KindOther, "%s; try chat compact with another --model", wire.Cause(err.Error()))
		default:
			return "", err
		}
	}
	return summary, nil
}

// extend returns a whole summary of an earlier one and a piece of what followed.
func (c *compactor) extend(ctx context.Context, summary, piece string) (string, error) {
	words := mostWords
	if c.limit > 0 {
		words = max(leastWords, min(words, c.threshold()/8))
	}
	prompt := strings.NewReplacer("{{summary}}", cmp.Or(summary, "None yet."), "{{messages}}", piece, "{{words}}", strconv.Itoa(words)).Replace(prompts.Compact)
	message, err := wire.Encode(wire.Message{Role: wire.User, Content: prompt})
	if err != nil {
		return "", err
	}
	turn := wire.Turn{Model: c.turn.Model, Params: maps.Clone(c.turn.Params)}
	for _, name := range answerParams {
		delete(turn.Params, name)
	}
	written := 0
	answer, err := c.llm.generate(ctx, turn, []wire.JSON{message}, func(kind string, body any) error {
		if kind == "usage" || kind == "retry" {
			return c.emit(kind, body)
		}
		if text, ok := body.(wire.Text); ok && kind == "text" {
			if written += len(text.Text); written > words*runawayBytes {
				return wire.Failf(wire.KindOther, "the model's summary runs on far past %d words; try chat compact with another --model", words)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return "", wire.WithPartial(err, nil) // a part of a summary is no part of the answer
	case answer.Finish != wire.FinishStop || strings.TrimSpace(answer.Message.Content) == "":
		return "", wire.Failf(wire.KindOther, "the model wrote no summary; try chat compact with another --model")
	}
	return answer.Message.Content, nil
}

// transcript is plain text, which every provider takes with no tools on offer, and which can be cut anywhere.
func transcript(messages []store.Sized) string {
	var text strings.Builder
	for _, message := range messages {
		for _, section := range message.Sections(false) {
			if section.Attachment != nil {
				section.Text = cmp.Or(section.Attachment.Name, section.Attachment.MIME) + "\n" + section.AttachedText()
			}
			text.WriteString(section.Markdown() + "\n")
		}
	}
	return text.String()
}

// firstPiece returns up to size bytes, and ends them between messages, lines or characters.
func firstPiece(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for _, boundary := range []string{"\n## ", "\n"} {
		if at := strings.LastIndex(text[:size], boundary); at > size/2 {
			return text[:at+1]
		}
	}
	return string(input.WholeRunes([]byte(text[:size])))
}
