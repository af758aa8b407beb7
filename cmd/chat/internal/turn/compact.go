package turn

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// maxCompactions is how often one turn is compacted after an overflow.
const maxCompactions = 3

// compactor shortens the request of one turn. Its summary is only proposed
// until the provider has taken a request with it, so one that does not help is never stored.
type compactor struct {
	llm          *LLM
	conversation *store.Conversation
	turn         wire.Turn
	emit         rpc.Emit
	request      *store.Request
	history      store.History
	config.Compaction
	// limit is the model's context in tokens, or 0 where that is unknown.
	limit int
	// overflowed is set once the request has proved too large.
	overflowed bool
	// pending describes the proposed summary, and done the one that was committed.
	pending, done wire.Compacted
}

func (l *LLM) newCompactor(conversation *store.Conversation, turn wire.Turn, emit rpc.Emit) (_ *compactor, err error) {
	c := &compactor{llm: l, conversation: conversation, turn: turn, emit: emit}
	if err := l.Start(); err != nil {
		return nil, err
	}
	if c.Compaction = l.Settings.Compaction; turn.Model == "" {
		if c.turn.Model, err = Remembered(conversation); err != nil {
			return nil, err
		}
	}
	c.request, err = conversation.Request(turn.Tools, turn.Schema)
	return c, err
}

// Compact summarises all but the last messages, whatever their size. It needs the lock.
func (l *LLM) Compact(ctx context.Context, conversation *store.Conversation, request wire.Compact, emit rpc.Emit) (wire.Compacted, error) {
	if request.Keep != nil && *request.Keep < 0 {
		return wire.Compacted{}, exit.Errorf(exit.Usage, "keep is %d; give a number of messages", *request.Keep)
	}
	c, err := l.newCompactor(conversation, wire.Turn{Model: request.Model, Params: request.Params, Write: true}, emit)
	if err != nil {
		return wire.Compacted{}, err
	}
	defer conversation.Withdraw()
	c.learnLimit(ctx)
	c.Keep = *cmp.Or(request.Keep, &c.Keep)
	if err := c.survey(); err != nil {
		return wire.Compacted{}, err
	}
	p := c.plan(1)
	if len(p.replaced) == 0 {
		return wire.Compacted{Kept: len(p.kept), TokensBefore: c.tokens(), TokensAfter: c.tokens()}, nil
	}
	if err = c.propose(ctx, p); err == nil {
		err = c.commit()
	}
	return c.done, err
}

func (c *compactor) learnLimit(ctx context.Context) {
	model, _ := c.llm.Resolve(ctx, c.turn.Model) // generate reports what is wrong with the name
	c.limit = model.Context
}

// ifNearLimit fails only if the turn must: a request near the limit still fits.
func (c *compactor) ifNearLimit(ctx context.Context) (err error) {
	if c.learnLimit(ctx); c.limit == 0 || c.tokens() < c.threshold() {
		return nil
	}
	if err := c.survey(); err != nil {
		return err
	}
	if p := c.plan(1); c.helps(p) {
		if err = c.propose(ctx, p); err != nil && ctx.Err() == nil {
			term.Warn("%s; going on with the whole conversation", wire.Cause(err.Error()))
			return nil
		}
	}
	return err
}

// survey must come before a plan.
func (c *compactor) survey() (err error) {
	c.history, err = c.conversation.History(c.request)
	return err
}

func (c *compactor) tokens() int { return c.conversation.Tokens(c.request) }

func (c *compactor) threshold() int { return int(c.Ratio * float64(c.limit)) }

// afterOverflow returns nil if the request is shorter now, and worth another try.
func (c *compactor) afterOverflow(ctx context.Context, overflow error, count int) error {
	if count == 1 {
		c.learnLimit(ctx)
	}
	c.heed(overflow)
	c.overflowed = true
	if err := c.survey(); err != nil {
		return err
	}
	// The estimates have proved too low, so each try keeps less than the last.
	p := c.plan(0.4 * float64(maxCompactions-count))
	if !c.helps(p) {
		p = c.plan(0)
	}
	if all, ok := c.planWithResults(); ok && c.helps(all) && (!c.helps(p) || count == maxCompactions) {
		p = all
	}
	if count <= maxCompactions && c.helps(p) {
		return c.propose(ctx, p)
	}
	why := "the newest message is too large for a summary of the others to help; take it back with chat undo and send less"
	switch {
	case count > 1:
		why = "a summary of the earlier messages did not make it fit, and was not stored; send less"
	case len(p.replaced) == 0 && p.Summary.Tokens == 0:
		return overflow
	case p.Fixed > p.least/2:
		why = "the system prompt and the tools are too large for a summary to help; shorten them"
	}
	return wire.Failf(wire.KindOverflow, "%s; %s, or choose a model with a larger context", wire.Cause(overflow.Error()), why)
}

// heed takes the limit from the words of an overflow, where they give it.
func (c *compactor) heed(overflow error) {
	found := regexp.MustCompile(`(?:context length is|prompt length is|context size \(|tokens >|tokens allowed \() ?(\d+)`).FindStringSubmatch(overflow.Error())
	if found == nil {
		return
	}
	if limit, _ := strconv.Atoi(found[1]); c.limit == 0 || limit < c.limit {
		c.limit = limit
	}
}

// propose has the plan's summary written, and puts it into the request.
func (c *compactor) propose(ctx context.Context, p plan) error {
	term.Warn("compacting the conversation: summarising %d of its messages", len(p.replaced))
	summary, err := c.summarise(ctx, p)
	if err != nil {
		return fmt.Errorf("cannot compact the conversation: %w", err)
	}
	if p.isCut {
		term.Warn("the task and the kept notes are too long for this model's context, so the summary quotes only a part of them")
	}
	before := cmp.Or(c.pending.TokensBefore, c.tokens())
	c.conversation.Propose(summary, p.replaced[len(p.replaced)-1].Number, p.ending)
	if c.request, err = c.conversation.Request(c.turn.Tools, c.turn.Schema); err != nil {
		return err
	}
	c.pending = wire.Compacted{Replaced: c.pending.Replaced + len(p.replaced), Kept: len(p.kept), TokensBefore: before, TokensAfter: c.tokens()}
	return nil
}

// commit stores the proposed summary, if there is one, and tells of it.
func (c *compactor) commit() (err error) {
	if c.pending.Replaced == 0 {
		return nil
	}
	c.done, c.pending = c.pending, wire.Compacted{}
	scope := ", for this answer only"
	if c.turn.Write {
		if c.done.File, err = c.conversation.StoreProposed(); err != nil {
			return err
		}
		scope = "; no file is deleted"
	}
	term.Warn("compacted from about %d tokens to %d%s", c.done.TokensBefore, c.done.TokensAfter, scope)
	return c.emit("compacted", c.done)
}
