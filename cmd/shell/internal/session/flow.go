package session

import (
	"sync/atomic"
	"time"
)

const (
	// Between commands, output past idleAllowance is read only every idlePause,
	// which makes a background `yes` sleep where it would fill a core and a disk.
	idleAllowance = 256 << 10
	idlePause     = 100 * time.Millisecond
)

// flow passes on the output of a session's terminals, and measures it.
type flow struct {
	to Output
	// total counts all bytes, and idle those since the last command ended.
	total, idle atomic.Int64
	running     atomic.Bool
	wake        chan struct{}
}

func (f *flow) Write(raw []byte) {
	f.total.Add(int64(len(raw)))
	f.idle.Add(int64(len(raw)))
	f.to.Write(raw)
}

func (f *flow) Pace() {
	if !f.running.Load() && f.idle.Load() > idleAllowance {
		select {
		case <-f.wake:
		case <-time.After(idlePause):
		}
	}
}

func (f *flow) setRunning(running bool) {
	f.idle.Store(0)
	f.running.Store(running)
	select {
	case f.wake <- struct{}{}:
	default:
	}
}
