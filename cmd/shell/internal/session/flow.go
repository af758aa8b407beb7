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
	// awaited is the number of the report that ends the running command, or 0.
	awaited atomic.Int64
	wake    chan struct{}
}

func (f *flow) running() bool { return f.awaited.Load() != 0 }

func (f *flow) Write(raw []byte) {
	f.total.Add(int64(len(raw)))
	f.idle.Add(int64(len(raw)))
	f.to.Write(raw)
}

func (f *flow) flooded() bool { return !f.running() && f.idle.Load() > idleAllowance }

func (f *flow) Pace() {
	if f.flooded() {
		select {
		case <-f.wake:
		case <-time.After(idlePause):
		}
	}
}

func (f *flow) begin(report int) {
	f.awaited.Store(int64(report))
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// answered is told of each report as it arrives, whether or not a request is waiting for it.
func (f *flow) answered(report int) {
	if awaited := f.awaited.Load(); awaited != 0 && awaited <= int64(report) {
		f.idle.Store(0)
		f.awaited.CompareAndSwap(awaited, 0)
	}
}
