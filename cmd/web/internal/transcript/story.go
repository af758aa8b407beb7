package transcript

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kumi/cmd/web/internal/room"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Facts are what the files say of a conversation as a whole.
type Facts struct {
	Workspace string `json:"workspace"`
	Parent    string `json:"parent"`
	// KeptModel is the one that the conversation remembers.
	KeptModel string      `json:"kept_model"`
	Plan      []wire.Step `json:"plan"`
	// Turns are the files of the messages that an agent can go back to.
	Turns []string `json:"turns"`
	// Undone is set if the last of them is.
	Undone bool `json:"undone"`
	// Unfinished is set if the last question has no whole answer.
	Unfinished bool `json:"unfinished"`
	wire.Spent
	ContextUsed int `json:"context_used"`
}

// story is the end of a conversation, as it is on disk.
type story struct {
	chat        *sibling.Coprocess
	attachments *Attachments
	messages    []wire.Stored
	items       []*Item
	// isWhole is set if there is nothing before the messages.
	isWhole bool
	Facts
}

// refresh reads what has changed and that many more files, and makes anew the items of the turns that those are in.
func (s *story) refresh(ctx context.Context, more int) error {
	var news wire.Tailed
	if err := s.chat.Do(ctx, "tail", wire.Tail{More: more}, &news, nil); err != nil {
		return err
	}
	s.Spent, s.isWhole = news.Spent, news.Earlier == 0
	if news.Same < len(s.messages) || len(news.Messages) > 0 {
		s.messages = append(s.messages[:news.Same], news.Messages...)
		from, kept := max(news.Same-1, 0), 0
		for from > 0 && !isQuestion(s.messages[from]) {
			from--
		}
		if from > 0 {
			kept = slices.IndexFunc(s.items, func(item *Item) bool { return item.ID == s.messages[from].Files[0] })
		}
		s.items = slices.Concat(s.items[:kept], itemsOf(s.messages[from:], s.attachments))
		s.sumUp()
	}
	if len(s.messages) < batchItems/2 && !s.isWhole { // as at first, or after a rewind
		return s.refresh(ctx, batchItems)
	}
	return s.readValues(ctx)
}

func isQuestion(message wire.Stored) bool { return message.Role == wire.User && !message.Notice }

func (s *story) sumUp() {
	s.Unfinished, s.ContextUsed = false, 0
	for _, message := range s.messages {
		if isQuestion(message) || message.Role == wire.Assistant {
			s.Unfinished = !message.IsAnswer()
		}
		if usage := message.Usage; usage != nil {
			s.ContextUsed = usage.InputTokens + usage.OutputTokens
		}
	}
}

func (s *story) readValues(ctx context.Context) (err error) {
	var plan, turns string
	for key, value := range map[string]*string{wire.WorkspaceKey: &s.Workspace, wire.ParentKey: &s.Parent, "model": &s.KeptModel, wire.PlanKey: &plan, "turns": &turns} {
		if *value, err = room.Value(ctx, s.chat, key); err != nil {
			return err
		}
	}
	s.Plan, s.Turns, s.Undone = nil, nil, false
	_ = wire.Decode([]byte(plan), &s.Plan) // the agent says what is wrong with one that it cannot read
	for _, turn := range gjson.Parse(turns).Array() {
		s.Turns, s.Undone = append(s.Turns, turn.Get("file").Str), turn.Get("undone").Bool()
	}
	return nil
}

// since returns the messages that were stored from that time on.
func (s *story) since(began time.Time) []wire.Stored {
	from := len(s.messages)
	for from > 0 && numberOf(s.messages[from-1]) >= began.UnixNano() {
		from--
	}
	return s.messages[from:]
}

// with returns the items as what is under way leaves them. The files may be ahead of the events, never behind.
func (s *story) with(live room.Live) []*Item {
	if !live.Running {
		return s.items
	}
	items, recent := slices.Clone(s.items), s.since(live.Began)
	if live.Replacing {
		end := len(items)
		for end > 0 && (items[end-1].Kind == kindAnswer || items[end-1].Kind == kindThought) {
			end--
		}
		items = slices.Concat(items[:end], itemsOf(recent, s.attachments))
	}
	for i := len(items) - 1; i >= 0 && items[i].Kind == kindCall; i-- {
		if call := *items[i].Call; call.ID == live.Call.CallID && call.State == unanswered {
			if call.Diffs = diffsOf(live.Call.Edits); live.Call.Command != "" { // which the user may have edited
				call.Subject = term.Exact(live.Call.Command)
			}
			items[i] = &Item{ID: items[i].ID, Kind: kindCall, Text: live.Call.Output, Live: true, Call: &call}
		}
	}
	draft := live.Draft
	if slices.ContainsFunc(recent, func(message wire.Stored) bool {
		return message.Role == wire.Assistant && begins(message.Content, draft.Text) && begins(message.Reasoning, draft.Reasoning)
	}) {
		return items
	}
	if draft.Reasoning != "" {
		items = append(items, &Item{ID: fmt.Sprint("thought ", draft.Number), Kind: kindThought, Text: draft.Reasoning, Live: draft.Text == ""})
	}
	if draft.Text != "" {
		items = append(items, &Item{ID: fmt.Sprint("draft ", draft.Number), Kind: kindAnswer, Text: draft.Text, Live: true})
	}
	return items
}

// begins allows for the last line end, which a file does not keep.
func begins(stored, start string) bool {
	return strings.HasPrefix(stored, strings.TrimRight(start, "\r\n"))
}

// sift tells the pending messages that are stored from those that are not.
func (s *story) sift(pending []room.Pending) (stored, waiting []room.Pending) {
	found, taken := map[string]bool{}, map[string]bool{}
	for _, failed := range []bool{false, true} { // one that failed must not take the file of a later one with its words
		for _, p := range pending {
			for _, m := range s.since(p.Sent) {
				if p.Failed == failed && isQuestion(m) && m.Content == p.Text && !taken[m.Files[0]] {
					found[p.ID], taken[m.Files[0]] = true, true
					break
				}
			}
		}
	}
	for _, p := range pending {
		if p.Settled || found[p.ID] {
			stored = append(stored, p)
		} else {
			waiting = append(waiting, p)
		}
	}
	return stored, waiting
}
