package supervise

import (
	"context"
	"time"

	"kumi/lib/parent"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/util/job/internal/store"
)

// LostStatus is what the agent is told of a lost job: that of a killed process.
const LostStatus = 137

// agentPatience keeps an agent that does not answer from holding a job up for good.
const agentPatience = 10 * time.Second

// Tell gives the agent, if there is one, the news of a job's start, or with a
// status, of its end. A job works as well without, so a failure is passed over.
func Tell(job store.Job, status *int, seen bool) {
	if !term.InAgent() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
	defer cancel()
	_ = parent.Do(ctx, wire.SocketJob, wire.Job{Name: job.Name, Command: job.Command, Status: status, Seen: seen}, nil, nil)
}
