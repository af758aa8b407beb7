package main

import (
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/util/wiki/internal/intake"
)

func add(ctx context.Context, cmd *cli.Command, c *changer) error {
	var sources []intake.Source
	for _, argument := range cmd.Args().Slice() {
		found, err := intake.Sources(argument, c.wikiDir())
		if err := c.goOn(ctx, err); err != nil {
			return err
		}
		sources = append(sources, found...)
	}
	incomplete := 0
	for rest := sources; len(rest) > 0; {
		batch := readSome(ctx, rest)
		rest = rest[len(batch):]
		batch[len(batch)-1].change.More = len(rest) > 0
		partly, err := c.addAll(ctx, batch)
		if err != nil {
			return err
		}
		incomplete += partly
	}
	if err := c.end(); err != nil || incomplete == 0 {
		return err
	}
	return fmt.Errorf("%d of %d could be read only in part; each gap has a mark in its page", incomplete, len(sources))
}

// document is a source that has been read.
type document struct {
	name      string
	change    wire.WikiChange
	gaps, err error
}

// A batch of documents waits for the disk together. It ends at any of these, so that large or slow ones go in one by one.
const (
	batchCount = 32
	batchBytes = 1 << 20
	batchTime  = 20 * time.Millisecond
)

// readSome reads at least the first source. It ends at a failure, which may be one that the others would share.
func readSome(ctx context.Context, sources []intake.Source) (batch []document) {
	began, size := time.Now(), 0
	for _, source := range sources[:min(len(sources), batchCount)] {
		read := document{name: source.Name}
		read.change, read.gaps, read.err = source.Read(ctx)
		read.change.More = true
		batch, size = append(batch, read), size+len(read.change.Text)
		if read.err != nil || size > batchBytes || time.Since(began) > batchTime {
			break
		}
	}
	return batch
}

func (c *changer) addAll(ctx context.Context, batch []document) (incomplete int, _ error) {
	var changes []wire.WikiChange
	for _, read := range batch {
		if read.err == nil {
			changes = append(changes, read.change)
		}
	}
	if c.service != nil && len(changes) > 1 {
		tell(ctx, c.service.Expect(ctx, changes))
		defer c.service.Forget()
	}
	for _, read := range batch {
		if read.err == nil {
			read.err = c.send(ctx, adding, read.change)
		}
		switch {
		case read.err != nil:
			if err := c.goOn(ctx, fmt.Errorf("cannot add %s: %w", read.name, read.err)); err != nil {
				return incomplete, err
			}
		case read.gaps != nil:
			term.Warn("%v", read.gaps)
			incomplete++
		}
	}
	return incomplete, nil
}

// wikiDir is "" where that is not known, or does not exist yet.
func (c *changer) wikiDir() string {
	if c.service == nil {
		return ""
	}
	return c.service.Dir()
}
