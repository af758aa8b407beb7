package link

import (
	"context"
	"sync"
	"time"

	"kumi/lib/draw"
	"kumi/lib/sibling"
)

// patience bounds how long a render that hangs can hold up the keyboard.
const patience = 10 * time.Second

// Render lays out Markdown.
type Render struct {
	started func() (*sibling.Coprocess, error)
}

// NewRender starts nothing yet.
func NewRender() Render {
	return Render{sync.OnceValues(func() (*sibling.Coprocess, error) { return sibling.Start("render", nil) })}
}

// Warm starts it, without waiting.
func (r Render) Warm() { go func() { _, _ = r.started() }() }

// Rows adds to the document.
func (r Render) Rows(request draw.Layout) (rows draw.Rows, err error) {
	process, err := r.started()
	if err != nil {
		return rows, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err = process.Do(ctx, "rows", request, &rows, nil)
	return rows, err
}

// Close waits for it to exit.
func (r Render) Close() {
	if process, err := r.started(); err == nil {
		_ = process.Close() // it has nothing to save
	}
}
