// Package transcript keeps a page in step with a conversation.
//
// A page is sent no events, but how what it shows differs from what there is:
// the files, and the room's turn. So a reload, a second tab or a slow one has no
// gap and no repeat, and a turn never waits for a page.
package transcript

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"kumi/cmd/web/internal/programs"
	"kumi/cmd/web/internal/room"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

const (
	// frame is the least time between two updates.
	frame = 20 * time.Millisecond
	// slowFrame is what that grows to while updates keep finding new files.
	// Nobody can read such quick steps, and drawing them takes the agent's processor.
	slowFrame = 120 * time.Millisecond
)

// Source is what all pages share.
type Source struct {
	Markdown    Markdown
	Attachments Attachments
	// Seen, if set, is told of each workspace that a page is shown.
	Seen func(workspace string)
}

// State is all of a conversation but its items.
type State struct {
	Facts
	room.Live
	// Elsewhere is set while another program has the conversation.
	Elsewhere bool `json:"elsewhere"`
}

// Follow sends updates until ctx ends. Each value from earlier asks for more of the earlier items.
func (s *Source) Follow(ctx context.Context, r *room.Room, earlier <-chan struct{}, send func(update any) error) error {
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { s.Markdown.Warm(ctx) }) // render has ended if it was idle, and can start beside chat
	chat, err := programs.Reader.Start()
	if err != nil {
		return err
	}
	defer chat.Close()
	if err := chat.Do(ctx, "open", wire.Open{Conversation: r.Name}, nil, nil); err != nil {
		return err
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var locked atomic.Bool
	changed := make(chan struct{}, 1)
	watching.Go(func() {
		stop(chat.Do(ctx, "watch", nil, nil, func(event rpc.Line) error {
			var news wire.Changed
			err := event.Decode(&news)
			locked.Store(news.Busy)
			select {
			case changed <- struct{}{}:
			default:
			}
			return err
		}))
	})
	select { // the first event says that no change will be missed
	case <-changed:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	told, shown := &story{chat: chat, attachments: &s.Attachments}, &page{markdown: &s.Markdown}
	var sentState []byte
	var wasOurs bool
	var pace time.Duration
	for stores, stale, more := 0, true, batchItems; ; {
		began, moved, live := time.Now(), r.Changes.Next(), r.Live()
		if pace = max(pace-frame, frame); stale || live.Stores != stores {
			pace = min(pace+2*frame, slowFrame)
			if err := told.refresh(ctx, more); err != nil {
				return err
			}
			if stale, stores, more = false, live.Stores, 0; told.Workspace != "" && s.Seen != nil {
				s.Seen(told.Workspace)
			}
		}
		ours := live.Running || live.Warm
		if wasOurs && !ours {
			locked.Store(false) // the watch takes a moment to notice
		}
		wasOurs = ours
		update := shown.update(ctx, told.with(live))
		update.Earlier = shown.earlier > 0 || !told.isWhole
		state, err := wire.Encode(State{told.Facts, withoutStored(r, live, told), locked.Load() && !ours})
		if err != nil {
			return err
		}
		if !bytes.Equal(state, sentState) {
			update.State, sentState = state, state
		}
		if update.State != nil || update.Items != nil {
			if err := send(update); err != nil {
				return err
			}
		}
		if live.Draft.Text != "" || live.Draft.Reasoning != "" {
			pace = frame
		}
		// A costly frame, as of a long block of code, makes them rarer.
		rested := time.After(min(max(pace, 2*time.Since(began)), time.Second))
		select {
		case <-moved:
			<-rested
		case <-changed:
			<-rested
			stale = true
		case <-earlier:
			if shown.widens = true; shown.earlier < batchItems {
				stale, more = true, batchItems
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if time.Since(began) > 2*slowFrame { // there was a pause
			pace = frame
		}
	}
}

// withoutStored leaves pending only the messages that the files do not have.
func withoutStored(r *room.Room, live room.Live, told *story) room.Live {
	var stored []room.Pending
	stored, live.Pending = told.sift(live.Pending)
	for _, p := range stored {
		if p.Failed { // it was the answer that failed
			r.Settle(p.ID)
		}
	}
	return live
}
