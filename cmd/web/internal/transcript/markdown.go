package transcript

import (
	"context"
	"html"
	"sync"
	"time"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/draw"
	"kumi/lib/sibling"
)

const (
	// patience is for one text. Some take a parser quadratic time.
	patience = 3 * time.Second
	// idleTime is how long render stays with nothing to draw. It is larger than web, and quick to start again.
	idleTime = 5 * time.Second
)

// Markdown has render make HTML. Its lexers would double web's start and its memory.
type Markdown struct {
	render sibling.Lazy
	idle   *time.Timer
	// inUse is held for reading by each request, which the end of render would fail.
	inUse sync.RWMutex
}

// Open must come before any use, and Close after. It starts nothing.
func (m *Markdown) Open() {
	m.render.Start = func(context.Context) (*sibling.Coprocess, error) { return programs.Coprocess{Name: "render"}.Start() }
	m.idle = time.AfterFunc(idleTime, func() { _ = m.Close() }) // however it ends, a new one takes over
}

// Warm starts render ahead of its use.
func (m *Markdown) Warm(ctx context.Context) { m.convert(ctx, draw.Markdown{Text: "```sh\n:\n```"}) }

// Close ends render.
func (m *Markdown) Close() error {
	m.inUse.Lock()
	defer m.inUse.Unlock()
	return m.render.Close()
}

// HTML returns that of a whole text.
func (m *Markdown) HTML(ctx context.Context, text string) string {
	return m.convert(ctx, draw.Markdown{Text: text}).Text
}

// convert gives the text as it is where render fails.
func (m *Markdown) convert(ctx context.Context, request draw.Markdown) (converted draw.HTML) {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	defer m.idle.Reset(idleTime)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request.Rich = true
	if err := m.render.Do(ctx, "html", request, &converted, nil); err != nil {
		return draw.HTML{Text: `<p class="typed">` + html.EscapeString(request.Text) + "</p>"}
	}
	return converted
}
