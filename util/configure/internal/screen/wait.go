package screen

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"kumi/lib/crash"
	"kumi/lib/draw"
	"kumi/lib/styled"
)

const (
	// unnoticed is how long work may take before the page changes. What is typed until then is for the next page.
	unnoticed = 150 * time.Millisecond
	frameTime = 80 * time.Millisecond
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Wait shows what is being done, and the latest progress, until work has returned. Esc cancels it.
func (s *Screen) Wait(doing string, work func(ctx context.Context, progress func(string)) error) error {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	var latest atomic.Value
	latest.Store("")
	done, started := make(chan error, 1), time.Now()
	go func() {
		var err error
		defer func() { done <- err }()
		defer crash.Recover(&err)
		err = work(ctx, func(text string) { latest.Store(text) })
	}()
	v := &view{keys: []string{"Ctrl-C quit", "Esc cancel"}}
	select {
	case err := <-done:
		return s.ended(ctx, err)
	case <-time.After(unnoticed):
	}
	for len(done) == 0 {
		v.draw(3, func(size draw.Size) body {
			return waiting(doing, latest.Load().(string), time.Since(started), size.Columns)
		})
		if _, err := s.next(time.After(frameTime)); err != nil {
			cancel()
			break
		}
	}
	return s.ended(ctx, <-done)
}

// ended takes work for done that was so by the time that it was cancelled.
func (s *Screen) ended(ctx context.Context, err error) error {
	switch {
	case s.ctx.Err() != nil:
		return ErrQuit
	case ctx.Err() != nil && err != nil:
		return ErrBack
	}
	return err
}

func waiting(doing, progress string, elapsed time.Duration, width int) body {
	row := styled.Row{span(styled.Cyan, string(spinner[int(elapsed/frameTime)%len(spinner)])), span(0, " "+doing+"…")}
	if elapsed >= 2*time.Second {
		row = append(row, span(styled.Dim, fmt.Sprintf(" %s", elapsed.Truncate(time.Second))))
	}
	return body{rows: append(append(styled.Wrapper{Width: width}.All(row), nil), wrap(styled.Dim, progress, width)...)}
}

// Report has the next page show a failure, and returns an error only if the program is to end.
func (s *Screen) Report(err error) error {
	if errors.Is(err, ErrQuit) {
		return err
	}
	if err != nil && !errors.Is(err, ErrBack) {
		s.Failed(err)
	}
	return nil
}
