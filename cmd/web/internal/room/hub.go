// Package room runs the turns that browsers ask for, and holds what is under way in each conversation.
//
// A turn belongs to no request and no tab, so it goes on when they end. A room
// keeps only what is not on disk yet; package transcript joins that to the files.
package room

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"kumi/lib/exit"
)

// Hub has the rooms. It is safe for concurrent use.
type Hub struct {
	// ctx ends every turn.
	ctx context.Context
	// dir is where plain chats run.
	dir   string
	turns sync.WaitGroup
	// Changes tells of a change of Activity.
	Changes Signal

	mu    sync.Mutex
	rooms map[string]*Room
}

// NewHub returns a hub whose turns last as long as ctx. Close must follow its end.
func NewHub(ctx context.Context, dir string) *Hub {
	return &Hub{ctx: ctx, dir: dir, rooms: map[string]*Room{}}
}

// Room returns that of a stored conversation. A path, which chat would also take, is refused.
func (h *Hub) Room(name string) (*Room, error) {
	if name == "" || strings.Contains(name, "/") || strings.ContainsAny(name[:1], ".-") {
		return nil, exit.Errorf(exit.Usage, "there is no conversation %.60q", name)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms[name] == nil {
		h.rooms[name] = &Room{Name: name, hub: h}
	}
	return h.rooms[name], nil
}

func (h *Hub) all() []*Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

// Activity says of each conversation with a turn under way whether it is running or asking.
func (h *Hub) Activity() map[string]string {
	activity := map[string]string{}
	for _, room := range h.all() {
		if doing := room.doing(); doing != "" {
			activity[room.Name] = doing
		}
	}
	return activity
}

// Outdate has each agent read the settings anew, before the first turn that finds nothing running in it.
func (h *Hub) Outdate() {
	for _, room := range h.all() {
		room.acting.Lock()
		room.outdated = true
		room.dropOutdated()
		room.acting.Unlock()
	}
}

// Close waits until each turn has stored what it had, and each agent has ended its shell.
func (h *Hub) Close() {
	h.turns.Wait()
	var closing sync.WaitGroup
	for _, room := range h.all() {
		closing.Go(func() { _ = room.whenIdle(func() error { return room.release(true) }) })
	}
	closing.Wait()
}

// Signal wakes those who wait for a change. Changes that come while one is busy count as one.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that is closed at the next change. Take it before looking at what may change.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *Signal) send() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
