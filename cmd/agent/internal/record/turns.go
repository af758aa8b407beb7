package record

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/input"
	"kumi/lib/wire"
	"kumi/prompts"
)

// The bytes of the user's own words that outlast compaction: of one message, and of all.
const (
	mostOfOne = 8000
	mostKept  = 12000
)

// Turn is one message from the user, and what came of it.
type Turn struct {
	// File holds that message.
	File string `json:"file"`
	// Said is its text, and that of each message that joined the turn.
	Said []string `json:"said"`
	// Plan is the plan before it.
	Plan []wire.Step `json:"plan,omitempty"`
	// Checkpoints are by folder. A turn in which nothing could be changed has none.
	Checkpoints map[string]string `json:"checkpoints,omitempty"`
	// Unsaved is set if it ran commands that no checkpoint covers.
	Unsaved bool `json:"unsaved,omitzero"`
	Undone  bool `json:"undone,omitzero"`
}

// Hear stores a message from the user, which starts a turn or joins the last.
func (r *Record) Hear(ctx context.Context, prompt wire.Prompt, starts bool) error {
	file, err := r.Add(ctx, wire.Message{Role: wire.User, Content: prompt.Text, Attachments: prompt.Attachments})
	if err != nil {
		return err
	}
	if starts {
		r.Turns = append(r.Turns, Turn{File: file, Plan: r.Plan})
	}
	turn := &r.Turns[len(r.Turns)-1]
	turn.Said = append(turn.Said, ends(prompt.Text))
	return r.saveTurns(ctx)
}

// ends keeps both ends of a long message, since piped data comes before the words about it.
func ends(text string) string {
	if len(text) <= mostOfOne {
		return text
	}
	head, tail := input.WholeRunes([]byte(text[:mostOfOne/2])), strings.ToValidUTF8(text[len(text)-mostOfOne/2:], "")
	return fmt.Sprintf("%s\n[…]\n%s", head, tail)
}

// SetPlan stores the plan.
func (r *Record) SetPlan(ctx context.Context, plan []wire.Step) error {
	if slices.Equal(plan, r.Plan) {
		return nil
	}
	r.Plan = plan
	return cmp.Or(r.Encode(ctx, planKey, plan), r.saveKeep(ctx))
}

func (r *Record) saveTurns(ctx context.Context) error {
	return cmp.Or(r.Encode(ctx, turnsKey, r.Turns), r.saveKeep(ctx))
}

// saveKeep gives chat what each summary must end in: the user's latest words, as many as fit, and the plan.
func (r *Record) saveKeep(ctx context.Context) error {
	var said []string
	room := mostKept
	for i, turn := range slices.Backward(r.Turns) {
		for j, text := range slices.Backward(turn.Said) {
			// The task is the first message of this turn, or where that only says to go on, of the session.
			if isTask := j == 0 && (i == 0 || i == len(r.Turns)-1); isTask || len(text) <= room {
				said, room = append(said, "<user>\n"+text+"\n</user>"), room-len(text)
			}
		}
	}
	slices.Reverse(said)
	var keep []string
	if len(said) > 0 {
		keep = append([]string{prompts.Notice("kept-words")}, said...)
	}
	if len(r.Plan) > 0 {
		keep = append(keep, prompts.Notice("kept-plan"), wire.Plan{Steps: r.Plan}.String())
	}
	return r.Set(ctx, wire.KeepKey, strings.TrimSpace(strings.Join(keep, "\n")))
}

// Titles returns the first line of each turn's message.
func (r *Record) Titles() []string {
	titles := []string{}
	for _, turn := range r.Turns {
		title, _, _ := strings.Cut(strings.TrimSpace(strings.Join(turn.Said, "\n")), "\n")
		titles = append(titles, title)
	}
	return titles
}
