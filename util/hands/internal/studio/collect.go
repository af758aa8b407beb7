package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kumi/lib/media"
	"kumi/lib/wire"
	"kumi/util/hands/internal/vendors"
)

// The pause between two questions about a job doubles from the first to the longest.
const firstPause, longestPause = 250 * time.Millisecond, 10 * time.Second

// ended marks a failure that asking again would not mend.
type ended struct{ error }

func (e ended) Unwrap() error { return e.error }

// collect waits for a recorded job, and spends nothing.
func (r *run) collect(ctx context.Context) (wire.Made, error) {
	if !r.job.Answered() {
		return wire.Made{}, unanswered(r.job)
	}
	outcome, err := r.await(ctx)
	if err != nil {
		return r.conclude(wire.Made{}, err)
	}
	return r.conclude(r.gather(ctx, outcome))
}

func (r *run) await(ctx context.Context) (vendors.Outcome, error) {
	if r.api.Poll == nil {
		return vendors.Outcome{URLs: r.job.URLs}, nil
	}
	for pause, state := firstPause, ""; ; pause = min(2*pause, longestPause) {
		outcome, err := r.api.Poll(ctx, r.service, r.job.Ticket)
		switch {
		case err != nil && wire.AsFailure(err).Kind == wire.KindRefused:
			return outcome, ended{err}
		case err != nil:
			return outcome, err
		case outcome.Failure != nil:
			return outcome, ended{r.worded(outcome.Failure)}
		case outcome.Pending == "":
			return outcome, nil
		case outcome.Pending != state:
			state = outcome.Pending
			r.progress(fmt.Sprintf("job %s: %s", r.job.ID, r.service.Failf(wire.KindOther, "%.200s", state)))
		}
		if err := media.Pause(ctx, pause); err != nil {
			return outcome, err
		}
	}
}

// gather downloads what is not inlined, and keeps all that is whole and of the kind that was asked for.
func (r *run) gather(ctx context.Context, outcome vendors.Outcome) (made wire.Made, err error) {
	for _, address := range outcome.URLs {
		data, err := r.service.Download(ctx, address)
		if err != nil {
			return made, err
		}
		outcome.Media = append(outcome.Media, data)
	}
	made.Text = strings.TrimSpace(outcome.Text)
	if len(outcome.Media) == 0 {
		return made, ended{r.worded(wire.Failf(wire.KindOther, "the answer has no %s: %.1000s", r.job.Kind, cmp.Or(made.Text, "no reason is given")))}
	}
	for _, data := range outcome.Media {
		mime, fault := check(r.job.Kind, data)
		if fault != nil {
			err = r.service.Failf(wire.KindOther, "what it sent %v", fault)
			made.Notes = append(made.Notes, err.Error())
		} else {
			made.Media = append(made.Media, wire.Attachment{Data: data, MIME: mime})
		}
	}
	if len(made.Media) == 0 {
		return wire.Made{}, err
	}
	return made, nil
}

// conclude adds what has become of the job, if there is one.
func (r *run) conclude(made wire.Made, err error) (wire.Made, error) {
	if r.job.ID == "" {
		return made, err
	}
	made.Extra, _ = wire.Encode(Extra{Job: r.job.ID})
	if _, over := errors.AsType[ended](err); over {
		return made, errors.Join(err, r.ledger.Close(r.job))
	} else if err != nil {
		return made, fmt.Errorf("%w; the job is kept, so the same command collects it, as does hands resume %s", err, r.job.ID)
	}
	return made, nil
}
