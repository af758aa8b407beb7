package transcript

import (
	"context"
	"html"
	"time"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/draw"
	"kumi/lib/sibling"
)

// patience is for one text. Some take a parser quadratic time.
const patience = 3 * time.Second

// Markdown has render make HTML. Its lexers would double web's start and its memory.
type Markdown struct{ render sibling.Lazy }

// Open must come before any use, and Close after. It starts nothing.
func (m *Markdown) Open() {
	m.render.Start = func(context.Context) (*sibling.Coprocess, error) { return programs.Coprocess{Name: "render"}.Start() }
}

// Warm starts render ahead of its first use.
func (m *Markdown) Warm(ctx context.Context) { m.convert(ctx, draw.Markdown{Text: "```sh\n:\n```"}) }

// Close ends render.
func (m *Markdown) Close() error { return m.render.Close() }

// HTML returns that of a whole text.
func (m *Markdown) HTML(ctx context.Context, text string) string {
	return m.convert(ctx, draw.Markdown{Text: text}).Text
}

// convert gives the text as it is where render fails.
func (m *Markdown) convert(ctx context.Context, request draw.Markdown) (converted draw.HTML) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request.Rich = true
	if err := m.render.Do(ctx, "html", request, &converted, nil); err != nil {
		return draw.HTML{Text: `<p class="typed">` + html.EscapeString(request.Text) + "</p>"}
	}
	return converted
}
