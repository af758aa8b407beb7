package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/rpc"
	"kumi/lib/wire"
	"kumi/prompts"
)

func (s *Session) job(_ context.Context, job wire.Job, _ rpc.Emit) (struct{}, error) {
	job.Name, job.Command = fmt.Sprintf("%.80s", s.secrets.Text(job.Name)), s.secrets.Text(job.Command)
	s.locked(func() {
		if s.jobs = slices.DeleteFunc(s.jobs, func(name string) bool { return name == job.Name }); job.Status == nil && !job.Seen {
			s.jobs = append(s.jobs, job.Name)
		}
	})
	if job.Seen {
		s.notify("job "+job.Name, "")
		return struct{}{}, nil
	}
	if job.Status != nil {
		s.notify("job "+job.Name, fmt.Sprintf(prompts.Notice("job-ended"), job.Name, *job.Status))
	}
	return struct{}{}, s.emit("job", job)
}

// runningJobs names them.
func (s *Session) runningJobs() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.jobs, ", ")
}
