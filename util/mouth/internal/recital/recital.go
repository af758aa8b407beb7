// Package recital has the parts of a text spoken side by side, and hands their sound on in order.
package recital

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"kumi/lib/crash"
	"kumi/lib/exit"
	"kumi/lib/wav"
	"kumi/lib/wire"
	"kumi/util/mouth/internal/engine"
)

// Recital is one run's speech.
type Recital struct {
	// Run has one part spoken.
	Run func(context.Context, wire.Media) (wire.Made, error)
	// Jobs is how many parts are made at once.
	Jobs int
	// Paid keeps each part until the run has ended well. It is nil where parts cost nothing.
	Paid *Store
}

type outcome struct {
	sound wav.Sound
	err   error
}

var errGivenUp = errors.New("another part has failed")

// Perform speaks each of parts, until that is closed, and passes their sounds to each. It
// stays only a little ahead of each, so a listener who leaves has not paid for the rest.
// After a failure it starts no part, and waits for those under way, which are paid for.
func (r *Recital) Perform(ctx context.Context, parts <-chan wire.Media, each func(wav.Sound) error) (err error) {
	starting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ordered := make(chan chan outcome, 2*r.Jobs)
	go r.start(ctx, starting, stop, parts, ordered)
	for next := range ordered {
		if made := <-next; err == nil {
			if err = made.err; err == nil {
				err = each(made.sound)
			}
		}
		if err != nil {
			stop(errGivenUp)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (r *Recital) start(ctx, starting context.Context, stop context.CancelCauseFunc, parts <-chan wire.Media, ordered chan<- chan outcome) {
	defer close(ordered)
	running := make(chan struct{}, r.Jobs)
	for number := 1; ; number++ {
		var part wire.Media
		select {
		case next, more := <-parts:
			if part = next; !more {
				return
			}
		case <-starting.Done():
			return
		}
		result := make(chan outcome, 1)
		ordered <- result
		if running <- struct{}{}; starting.Err() != nil {
			result <- outcome{err: errGivenUp}
			return
		}
		go func() {
			sound, err := r.make(ctx, part)
			if err != nil {
				if stop(errGivenUp); number > 1 {
					err = fmt.Errorf("part %d (%.40q…): %w", number, part.Text, err)
				}
			}
			result <- outcome{sound, err}
			<-running
		}()
	}
}

func (r *Recital) make(ctx context.Context, part wire.Media) (sound wav.Sound, err error) {
	defer crash.Recover(&err)
	audio, err := r.Paid.Once(part, func() ([]byte, error) {
		made, err := r.Run(ctx, part)
		if err == nil && len(made.Media) != 1 {
			err = errors.New("no audio came")
		}
		if err != nil {
			return nil, err
		}
		return made.Media[0].Data, nil
	})
	if err != nil {
		return sound, err
	}
	sound, err = engine.Decode(ctx, audio)
	// A local engine has no sound for some symbols.
	if err == nil && len(sound.Samples) == 0 && (r.Paid != nil || strings.ContainsFunc(part.Text, unicode.IsLetter)) {
		r.Paid.Drop(part)
		return sound, errors.New("the audio is empty; check that the voice speaks the text's language")
	}
	// What is damaged must be asked for again. What only lacks a decoder is good.
	if err != nil && ctx.Err() == nil && exit.Status(err) != exit.Missing {
		r.Paid.Drop(part)
		err = fmt.Errorf("%w; try again", err)
	}
	return sound, err
}
