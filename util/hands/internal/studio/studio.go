// Package studio sends a paid request once, and sees it through to its media.
//
// For an agent this runs outside the sandbox, so it writes no output. The
// command does, and only then closes the job: a crash between the two loses nothing.
package studio

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptrace"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/media"
	"kumi/lib/rpc"
	"kumi/lib/source"
	"kumi/lib/wire"
	"kumi/util/hands/internal/ledger"
	"kumi/util/hands/internal/vendors"
)

// Extra is that of a wire.Made.
type Extra struct {
	// Job is to be closed once the media is saved.
	Job string `json:"job,omitzero"`
	// Jobs answers a wire.ResumeJob with no id.
	Jobs []Listed `json:"jobs,omitempty"`
}

// Route returns the way to the services. If it is for an agent, it lists only the jobs of this folder.
func Route(forAgent bool) *media.Route {
	route := &media.Route{Work: work}
	route.Resume = resumer{route, forAgent}.resume
	return route
}

// run is one request on its way.
type run struct {
	service  *media.Service
	api      vendors.API
	ledger   ledger.Ledger
	job      *ledger.Job
	progress func(string)
}

func work(ctx context.Context, service *media.Service, request wire.Media, progress func(string)) (wire.Made, error) {
	if request.Action != "" {
		return wire.Made{}, exit.Errorf(exit.Usage, "hands has no action %.40q", request.Action)
	}
	to := wire.ResolvedMedia{Model: service.ID, Dialect: service.Dialect}
	order, err := vendors.Prepare(to, request)
	if err != nil {
		return wire.Made{}, err
	}
	r := &run{service: service, api: order.API, progress: progress}
	r.job = &ledger.Job{Kind: request.Kind, To: to, Started: time.Now(), Prompt: fmt.Sprintf("%.200s", strings.Join(strings.Fields(request.Text), " "))}
	r.job.Folder, _ = os.Getwd()
	identity, err := wire.Encode([]any{service.ID, service.BaseURL, order.Request.Query, order.Request.JSON, order.Form, request.Inputs})
	if err != nil {
		return wire.Made{}, exit.Errorf(exit.Usage, "the request cannot be encoded: %w", err)
	}
	r.job.Digest = fmt.Sprintf("%x", sha256.Sum256(identity))
	if r.ledger, err = ledger.Open(); err != nil {
		return wire.Made{}, err
	}
	for _, note := range order.Notes {
		progress(note)
	}
	defer r.beat()()
	again := gjson.GetBytes(request.Options, vendors.Again).Bool()
	if order.Poll != nil {
		return r.long(ctx, order.Request, again)
	}
	return r.atOnce(ctx, order.Request, again)
}

// atOnce is for an API whose answer has the media. Only a download that it calls for is recorded, since nothing else could be collected.
func (r *run) atOnce(ctx context.Context, request media.Request, again bool) (wire.Made, error) {
	if twin, err := r.ledger.Twin(r.job); err != nil {
		return wire.Made{}, err
	} else if twin != nil && !again {
		return r.takeOver(ctx, twin)
	}
	outcome, perhapsTaken, err := r.send(ctx, request)
	if err != nil && perhapsTaken {
		return wire.Made{}, fmt.Errorf("%w (it is not sent again, since %s may have charged for it)", err, r.service.Name)
	} else if err != nil {
		return wire.Made{}, err
	}
	if r.job.URLs = outcome.URLs; slices.ContainsFunc(outcome.URLs, source.IsWeb) {
		r.record()
	}
	return r.conclude(r.gather(ctx, outcome))
}

// long is for an API whose answer starts a job.
func (r *run) long(ctx context.Context, request media.Request, again bool) (wire.Made, error) {
	twin, lock, err := r.ledger.Begin(ctx, r.job, again)
	if err != nil {
		return wire.Made{}, fmt.Errorf("nothing was sent, since the job cannot be recorded: %w", err)
	}
	if twin != nil {
		if twin, err = r.ledger.Settled(ctx, twin); errors.Is(err, fs.ErrNotExist) {
			return r.long(ctx, request, again)
		} else if err != nil {
			return wire.Made{}, err
		}
		return r.takeOver(ctx, twin)
	}
	err = r.start(ctx, request)
	_ = lock.Close()
	if err != nil {
		return wire.Made{}, err
	}
	return r.collect(ctx)
}

// answerGrace is how long the answer with the ticket is still awaited after an interruption, which would otherwise lose the job.
const answerGrace = rpc.CancelGrace - time.Second

func (r *run) start(ctx context.Context, request media.Request) error {
	patient, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	var written atomic.Bool
	patient = httptrace.WithClientTrace(patient, &httptrace.ClientTrace{
		GetConn: func(string) { // no try starts after an interruption
			if written.Store(false); ctx.Err() != nil {
				cancel(context.Cause(ctx))
			}
		},
		WroteRequest: func(httptrace.WroteRequestInfo) { written.Store(true) },
	})
	defer context.AfterFunc(ctx, func() {
		if written.Load() {
			_ = media.Pause(patient, answerGrace)
		}
		cancel(context.Cause(ctx))
	})()
	outcome, perhapsTaken, err := r.send(patient, request)
	if r.job.Ticket = outcome.Ticket; err == nil && !r.job.Answered() {
		perhapsTaken, err = true, r.service.Failf(wire.KindOther, "the answer names no job")
	}
	switch {
	case err == nil:
		r.record()
		r.progress(fmt.Sprintf("job %s has started, as %s's %s; if this is cut short, run it again, or hands resume %[1]s", r.job.ID, r.service.Name, r.job.Ticket))
		return nil
	case perhapsTaken:
		return fmt.Errorf("%w; %w", err, unanswered(r.job))
	}
	return errors.Join(err, r.ledger.Remove(r.job))
}

// record only warns of a failure: the request is paid for, and may yet end well.
func (r *run) record() {
	if err := r.ledger.Save(r.job); err != nil {
		r.progress(fmt.Sprintf("the job cannot be recorded, so do not interrupt it: %v", err))
	}
}

func unanswered(job *ledger.Job) error {
	return fmt.Errorf("job %s was sent, but %s never named it, so it may be paid for and cannot be collected here; look in the service's console, or pay anew with --again", job.ID, job.To.Model)
}

// send also reports whether the service may have taken a request that has failed.
func (r *run) send(ctx context.Context, request media.Request) (_ vendors.Outcome, perhapsTaken bool, err error) {
	request.Lengthy = true
	var written atomic.Bool
	reply, err := r.service.Send(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { written.Store(true) }}), request)
	if err != nil {
		unclear := reply.Status == 0 && written.Load() || reply.Status >= http.StatusInternalServerError && reply.Status != http.StatusServiceUnavailable
		kind := wire.AsFailure(err).Kind
		return vendors.Outcome{}, unclear || reply.Status/100 == 2 && (kind == wire.KindCut || ctx.Err() != nil), err
	}
	outcome := r.api.Read(reply)
	if outcome.Failure != nil {
		return outcome, outcome.Failure.Kind == wire.KindCut, r.worded(outcome.Failure)
	}
	return outcome, false, nil
}

func (r *run) worded(failure *wire.Failure) error {
	return r.service.Failf(failure.Kind, "%s", strings.Join(strings.Fields(failure.Text), " "))
}

// takeOver collects an earlier job in place of a request that would repeat it.
func (r *run) takeOver(ctx context.Context, twin *ledger.Job) (wire.Made, error) {
	if r.job = twin; twin.Answered() {
		r.progress(fmt.Sprintf("job %s is this same request, and is not collected yet; nothing is sent (--again would pay for another)", twin.ID))
	}
	return r.collect(ctx)
}

// beatTime is how often a wait shows that it goes on.
const beatTime = 15 * time.Second

func (r *run) beat() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var beating sync.WaitGroup
	beating.Go(func() {
		for started := time.Now(); media.Pause(ctx, beatTime) == nil; {
			r.progress(fmt.Sprintf("waiting for %s: %v", r.service.ID, time.Since(started).Round(time.Second)))
		}
	})
	return func() { cancel(); beating.Wait() }
}
