package content

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"kumi/lib/crash"
)

const (
	mostWorkers = 8
	// Starting a thread costs as much as reading this many files.
	filesPerWorker = 16
)

// Each calls do for every number below count, on several cores. Of the errors it returns the first in that order.
func Each(ctx context.Context, count int, do func(r *Reader, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failure  error
		failedAt = count
	)
	work := func() {
		var r Reader
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			err := func() (err error) {
				defer crash.Recover(&err)
				return do(&r, i)
			}()
			if err != nil {
				next.Store(int64(count))
				mu.Lock()
				if i < failedAt {
					failure, failedAt = err, i
				}
				mu.Unlock()
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, count/filesPerWorker) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return failure
}
