package session

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// The caps on subagents: at one time, and in one turn.
const (
	mostRunning = 12
	mostStarted = 50
)

// crew is the subagents of the user's turn. None outlives it, or its work would be in no checkpoint and under no limit.
type crew struct {
	mu      sync.Mutex
	turn    context.Context
	started int
	running map[int]context.CancelCauseFunc
	ended   sync.WaitGroup
}

func (c *crew) open(turn context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.turn, c.started, c.running = turn, 0, map[int]context.CancelCauseFunc{}
}

// join admits a subagent, whose context then ends with the turn. Leave must follow.
func (c *crew) join(ctx context.Context) (_ context.Context, leave func(), _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.turn == nil:
		return nil, nil, errors.New("a subagent works only during a turn of its parent; ask the agent for it")
	case len(c.running) == mostRunning:
		return nil, nil, fmt.Errorf("%d subagents are running already; wait for one to end", mostRunning)
	case c.started == mostStarted:
		return nil, nil, fmt.Errorf("one turn may start %d subagents; do the rest yourself", mostStarted)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	number, turn := c.started, c.turn
	unlink := context.AfterFunc(turn, func() { cancel(context.Cause(turn)) })
	c.started, c.running[number] = number+1, cancel
	c.ended.Add(1)
	return ctx, func() {
		unlink()
		cancel(nil)
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, number)
		c.ended.Done()
	}, nil
}

func (c *crew) count() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.running)
}

// close admits no more, stops those that are running, and returns how many there were.
func (c *crew) close() int {
	defer c.ended.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.turn = nil
	for _, cancel := range c.running {
		cancel(errors.New("the subagent was stopped, as its parent's turn ended"))
	}
	return len(c.running)
}
