package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"kumi/lib/tokens"
	"kumi/lib/wire"
)

const (
	// perMessage is what a chat template puts around a message.
	perMessage = 4
	// perAttachment is about what an image costs. Only the provider can count a PDF or audio.
	perAttachment = 1000
	// surely is how far over the context an estimate must be before a prompt is
	// refused unsent. Nearer than that, the provider decides.
	surely = 1.25
	// mostPerImage is above what the dearest model counts for an image.
	mostPerImage = 50_000
	// These stand in for a model's limits where they are not known.
	largeContext, largeOutput = 1 << 20, 128 << 10
)

// Estimate returns about how many tokens the call's input is.
func (c *Call) Estimate() int {
	count := c.textTokens()
	for _, message := range c.Request.Messages {
		count += perAttachment * len(message.Attachments)
	}
	return count
}

// OutputLimit returns the user's limit on the tokens of the answer, or 0.
func (c *Call) OutputLimit() int {
	for _, name := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict"} {
		if limit := gjson.ParseBytes(c.Request.Params[name]).Int(); limit > 0 {
			return int(limit)
		}
	}
	return 0
}

// Most returns the most tokens that one attempt at a call with no tools can use.
func (c *Call) Most() wire.Usage {
	window := cmp.Or(c.Model.Context, largeContext)
	input := len(c.Request.Schema)
	for _, message := range c.Request.Messages {
		input += perMessage + len(message.Content) // no token is shorter than a byte
		for _, attachment := range message.Attachments {
			if strings.HasPrefix(attachment.MIME, "image/") {
				input += mostPerImage
			} else {
				input += window // pages and minutes can be packed into very few bytes
			}
		}
	}
	return wire.Usage{InputTokens: min(input, window), OutputTokens: cmp.Or(c.OutputLimit(), c.Model.MaxOutput, min(window, largeOutput))}
}

func (c *Call) textTokens() (count int) {
	for _, tool := range c.Request.Tools {
		count += tokens.Estimate(tool.Name+" "+tool.Description) + tokens.Estimate([]byte(tool.Parameters))
	}
	for _, message := range c.Request.Messages {
		count += perMessage + tokens.Estimate(wire.Unquoted(message.Content))
		for _, call := range message.ToolCalls {
			count += tokens.Estimate(call.Name + call.Arguments)
		}
	}
	return count
}

// checkFit saves sending what cannot fit, which some servers would cut in silence.
func (c *Call) checkFit() error {
	size := 0
	for _, message := range c.Request.Messages {
		size += len(message.Content)
	}
	if c.Model.Context == 0 || size <= c.Model.Context { // no token is shorter than a byte
		return nil
	}
	if count := c.textTokens(); float64(count) > surely*float64(c.Model.Context) {
		return wire.Failf(wire.KindOverflow, "the prompt is about %d tokens, and %s takes %d; send less, or choose a model with a larger context", count, c.Model.ID, c.Model.Context)
	}
	return nil
}

// addSizes completes a provider's report of an overflow that does not give both.
func (c *Call) addSizes(failure *wire.Failure) {
	cause, advice := wire.Cause(failure.Text), strings.TrimPrefix(failure.Text, wire.Cause(failure.Text))
	sizes := -strings.Count(cause, "HTTP 4")
	for number := range strings.FieldsFuncSeq(strings.ReplaceAll(cause, ",", ""), func(r rune) bool { return !unicode.IsDigit(r) }) {
		if len(number) >= 3 {
			sizes++
		}
	}
	switch {
	case sizes >= 2:
	case c.Model.Context > 0:
		failure.Text = fmt.Sprintf("%s (the prompt is about %d tokens, and the model takes %d)%s", cause, c.Estimate(), c.Model.Context, advice)
	default:
		failure.Text = fmt.Sprintf("%s (the prompt is about %d tokens)%s", cause, c.Estimate(), advice)
	}
}

// Count has the provider count the call's input.
func (e *Engine) Count(ctx context.Context, call *Call) (int, error) {
	if e.agent != nil {
		var count wire.Count
		err := e.agent.do(ctx, "count", call.Request, &count, nil)
		return count.InputTokens, err
	}
	way, err := e.Router.Open(ctx, call.Provider)
	if err != nil {
		return 0, err
	}
	ctx, cancel := e.withIdleTimeout(ctx)
	defer cancel()
	count, err := way.Count(ctx, call.Request)
	if err == nil && count <= 0 {
		err = wire.Failf(wire.KindOther, "its counter gave no number")
	}
	if err != nil {
		return 0, way.Explain(err)
	}
	return count, nil
}
