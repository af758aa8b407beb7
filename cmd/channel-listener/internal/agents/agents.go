// Package agents keeps an agent --rpc warm for each conversation that is in use.
package agents

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// spare is how many agents may live beyond those that can work at once.
const spare = 8

// ErrBusy means that another program has the conversation, or has yet to let go of it.
var ErrBusy = errors.New("another program has the conversation")

// Agent is one that works in one conversation.
type Agent struct {
	*sibling.Coprocess
	// Counted is how much of its cost has been put in the ledger.
	Counted float64

	conversation string
	set          *wire.Set
	expiry       *time.Timer
	stderr       *stderrLog
}

// Pool is safe for concurrent use.
type Pool struct {
	log  *slog.Logger
	most int
	keep time.Duration

	mu sync.Mutex
	// idle has the one that was used longest ago first.
	idle    []*Agent
	working int
	alive   sync.WaitGroup
}

// NewPool returns a pool for so many jobs at once, that keeps an idle agent so long.
func NewPool(log *slog.Logger, jobs int, keep time.Duration) *Pool {
	return &Pool{log: log, most: jobs + spare, keep: keep}
}

// Take returns the conversation's agent, with set in force. The flags are for a new one. Keep or Drop must follow.
func (p *Pool) Take(ctx context.Context, conversation string, flags []string, set wire.Set) (*Agent, error) {
	agent, surplus := p.pick(conversation)
	if surplus != nil {
		go p.end(surplus)
	}
	if agent != nil && agent.Ended() {
		p.log.Warn("an idle agent has died, and is replaced", "conversation", conversation)
		p.end(agent)
		agent = nil
	}
	var err error
	if agent == nil {
		if agent, err = p.start(conversation, flags); err != nil {
			p.release(nil)
			return nil, err
		}
	}
	if !reflect.DeepEqual(agent.set, &set) {
		agent.set, err = &set, agent.Do(ctx, "set", set, nil, nil)
	}
	if err == nil {
		return agent, nil
	}
	agent.stderr.muted.Store(!agent.Ended()) // it has given its reason, and would print that again as it exits
	p.Drop(agent)
	if wire.AsFailure(err).Kind == wire.KindBusy {
		err = ErrBusy
	}
	return nil, err
}

func (p *Pool) pick(conversation string) (own, surplus *Agent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.working++
	if at := slices.IndexFunc(p.idle, func(a *Agent) bool { return a.conversation == conversation }); at >= 0 {
		return p.wake(at), nil
	}
	if len(p.idle) > 0 && p.working+len(p.idle) > p.most {
		return nil, p.wake(0)
	}
	return nil, nil
}

// wake needs the lock.
func (p *Pool) wake(at int) *Agent {
	agent := p.idle[at]
	agent.expiry.Stop()
	p.idle = slices.Delete(p.idle, at, at+1)
	return agent
}

func (p *Pool) start(conversation string, flags []string) (*Agent, error) {
	stderr := &stderrLog{log: p.log.With("conversation", conversation)}
	cmd, err := sibling.Call{Stderr: stderr}.Command(context.Background(), "agent", append([]string{"--rpc", "--session=" + conversation}, flags...)...)
	if err != nil {
		return nil, err
	}
	process, err := sibling.StartCommand(cmd)
	if err != nil {
		return nil, err
	}
	p.alive.Add(1)
	return &Agent{Coprocess: process, conversation: conversation, stderr: stderr}, nil
}

// Keep gives an agent back, for the conversation's next job.
func (p *Pool) Keep(agent *Agent) { p.release(agent) }

// Drop gives an agent back, and waits for its end.
func (p *Pool) Drop(agent *Agent) {
	p.end(agent)
	p.release(nil)
}

func (p *Pool) release(kept *Agent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.working--; kept != nil {
		p.idle = append(p.idle, kept)
		kept.expiry = time.AfterFunc(p.keep, func() { p.Dismiss(kept.conversation) })
	}
}

// Dismiss ends the conversation's agent, if it is idle.
func (p *Pool) Dismiss(conversation string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.IndexFunc(p.idle, func(a *Agent) bool { return a.conversation == conversation }); at >= 0 {
		go p.end(p.wake(at))
	}
}

func (p *Pool) end(agent *Agent) {
	defer p.alive.Done()
	_ = agent.Close() // a job's failure says more than an exit status
}

// Close ends the idle agents, and waits until all have ended. None may be at work.
func (p *Pool) Close() {
	p.mu.Lock()
	for len(p.idle) > 0 {
		go p.end(p.wake(0))
	}
	p.mu.Unlock()
	p.alive.Wait()
}

// stderrLog keeps an agent's warnings from breaking the log's format.
type stderrLog struct {
	log   *slog.Logger
	muted atomic.Bool
}

func (s *stderrLog) Write(text []byte) (int, error) {
	if !s.muted.Load() {
		s.log.Warn("the agent says", "text", string(bytes.TrimSpace(text)))
	}
	return len(text), nil
}
