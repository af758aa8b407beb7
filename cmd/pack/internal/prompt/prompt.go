// Package prompt lays files out as one text, in which none of them can pass for a marker.
//
// Content is never escaped, because a model must copy it exactly to edit it. The markers give way instead.
package prompt

import (
	"bytes"
	"context"
	"strconv"

	"kumi/cmd/pack/internal/content"
	"kumi/lib/tokens"
)

// The formats.
const (
	Tags     = "tags"
	Markdown = "markdown"
	JSON     = "json"
)

const writeSize = 512 << 10

// Style is how a prompt should look.
type Style struct {
	Format         string
	NoFence, Lines bool
}

// Prompt is files and their layout.
type Prompt struct {
	files  []content.File
	format format
	lines  bool
}

// New chooses the markers for files, all of which found has looked at.
func New(files []content.File, found *Markers, style Style) *Prompt {
	p := &Prompt{files: files, lines: style.Lines}
	switch style.Format {
	case Markdown:
		p.format = markdown{}
	case JSON:
		p.format = jsonArray{}
	default:
		layout := tags{suffix: found.freeSuffix(), held: found.held}
		if !style.NoFence {
			var backticks int32
			for i := range files {
				backticks = max(backticks, files[i].Marks.Backticks)
			}
			layout.fenceLine = fence(backticks) + "\n"
		}
		p.format = layout
	}
	return p
}

// output gathers small pieces into large ones. Unlike a bufio.Writer it never
// parts a character or a line end, which a terminal's guard would spell out.
type output struct {
	pending []byte
	send    func([]byte) error
}

func (out *output) add(texts ...string) {
	for _, text := range texts {
		out.pending = append(out.pending, text...)
	}
}

func (out *output) flush() error {
	err := out.send(out.pending)
	out.pending = out.pending[:0]
	return err
}

func (out *output) flushIfFull() error {
	if len(out.pending) < writeSize {
		return nil
	}
	return out.flush()
}

func (p *Prompt) writeFile(out *output, reader *content.Reader, i int) error {
	file, number, lineIsOpen := &p.files[i], 0, false
	p.format.open(out, file, i == 0)
	err := reader.Text(file, func(piece []byte) error {
		if len(piece) > 0 {
			lineIsOpen = piece[len(piece)-1] != '\n'
		}
		if !p.lines {
			p.format.text(out, piece)
			return out.flushIfFull()
		}
		for line := range bytes.Lines(piece) {
			number++
			out.pending = append(strconv.AppendInt(out.pending, int64(number), 10), "| "...)
			p.format.text(out, line)
		}
		return out.flushIfFull()
	})
	p.format.close(out, file, lineIsOpen)
	return err
}

// Tokens estimates the tokens of each file with its markers, and those of the rest of the prompt.
func (p *Prompt) Tokens(ctx context.Context) (ofFiles []int, ofRest int, err error) {
	counter := func(count *int) *output {
		return &output{send: func(text []byte) error {
			*count += tokens.Estimate(text)
			return context.Cause(ctx)
		}}
	}
	rest := counter(&ofRest)
	if err := p.format.start(rest, p.files); err != nil {
		return nil, 0, err
	}
	p.format.end(rest)
	if err := rest.flush(); err != nil {
		return nil, 0, err
	}
	ofFiles = make([]int, len(p.files))
	err = content.Each(ctx, len(p.files), func(reader *content.Reader, i int) error {
		out := counter(&ofFiles[i])
		if err := p.writeFile(out, reader, i); err != nil {
			return err
		}
		return out.flush()
	})
	return ofFiles, ofRest, err
}
