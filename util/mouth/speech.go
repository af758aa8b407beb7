package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/outputs"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wav"
	"kumi/lib/wire"
	"kumi/util/mouth/internal/engine"
	"kumi/util/mouth/internal/prose"
	"kumi/util/mouth/internal/recital"
	"kumi/util/mouth/internal/track"
)

// speech is a command that has passed every check that costs nothing.
type speech struct {
	cmd     *cli.Command
	model   wire.ResolvedMedia
	reading prose.Reading
	recital recital.Recital
	place   *outputs.Place
	player  *track.Player
	// longest is the most characters in a part.
	longest int
	// extension is set where the file is not to be WAV.
	extension string
}

var errNothingToSay = exit.Errorf(exit.Usage, "there is nothing to say; give a text with words in it")

// prepare checks the command, and fits each of takes to the model.
func prepare(ctx context.Context, cmd *cli.Command, takes ...*engine.Options) (s *speech, err error) {
	s = &speech{cmd: cmd, reading: prose.Reading{Plain: cmd.Bool("plain"), Code: cmd.Bool("code")}}
	if s.model, err = route.Resolve(ctx, wire.Media{Kind: wire.Speech, Model: cmd.String("model")}); err != nil {
		return nil, err
	}
	abilities := engine.Of(s.model)
	s.longest = min(cmd.Int("max-chunk"), abilities.Limit)
	for i, options := range takes {
		options.Voice, options.Language, options.Speed = cmp.Or(options.Voice, s.model.Voice), cmd.String("language"), cmd.Float("speed")
		if note, err := abilities.Fit(options); err != nil {
			return nil, err
		} else if note != "" && i == 0 {
			term.Warn("%s", note)
		}
	}
	tool.SetData(ctx, "model", s.model.Model)
	s.recital = recital.Recital{Run: route.Run, Jobs: min(cmp.Or(cmd.Int("jobs"), abilities.Jobs), mostJobs)}
	if s.model.Dialect != config.Local {
		s.recital.Paid = &recital.Store{}
	}
	if s.place, err = outputs.Prepare(cmd, track.Types...); err != nil || cmd.Bool("dry-run") {
		return s, err
	}
	if s.place.MIME != "" && s.place.MIME != wav.MIME {
		s.extension = filepath.Ext(cmd.String("output"))
		err = track.CanEncode(s.extension)
	}
	if err == nil && cmd.Bool("play") {
		s.player, err = track.NewPlayer()
	}
	return s, err
}

// mostJobs only keeps the size of a channel within bounds.
const mostJobs = 1 << 10

func (s *speech) request(text string, options engine.Options) wire.Media {
	encoded, _ := wire.Encode(options) // Fit has refused a speed that JSON cannot hold
	return wire.Media{Kind: wire.Speech, Model: s.model.Model, Text: text, Options: encoded}
}

// parts cuts a whole text.
func (s *speech) parts(text string) ([]string, error) {
	if !s.reading.Plain {
		text = withoutFrontMatter(prose.Clean(text))
	}
	parts := s.reading.Parts(text, s.longest)
	if s.sayOmissions(); len(parts) == 0 {
		return nil, errNothingToSay
	}
	return parts, nil
}

func (s *speech) sayOmissions() {
	if s.reading.CodeLines > 0 {
		term.Warn("fenced code is not spoken (lines: %d); --code reads it", s.reading.CodeLines)
	}
}

// queued returns the requests for each part in each take.
func (s *speech) queued(parts []string, takes ...*engine.Options) <-chan wire.Media {
	requests := make(chan wire.Media, len(parts)*len(takes))
	defer close(requests)
	for _, options := range takes {
		for _, part := range parts {
			requests <- s.request(part, *options)
		}
	}
	return requests
}

// perform speaks the requests and passes each sound on, or prints them for --dry-run. Total is 0 if it is not known.
func (s *speech) perform(ctx context.Context, requests <-chan wire.Media, total int, each func(wav.Sound) error) error {
	if s.cmd.Bool("dry-run") {
		return input.Cancellable(ctx, func() error {
			for request := range requests {
				if err := tool.PrintJSON(s.cmd.Writer, request); err != nil {
					return err
				}
			}
			return nil
		})
	}
	progress := newProgress(total)
	defer progress.clear()
	return s.recital.Perform(ctx, requests, func(sound wav.Sound) error {
		progress.clear()
		if err := each(sound); err != nil {
			return err
		}
		progress.step()
		s.player.Play(ctx, sound)
		return nil
	})
}

// record makes one file of the requests. Once they have ended, ended says whether they were all there.
func (s *speech) record(ctx context.Context, requests <-chan wire.Media, total int, ended func() error) (err error) {
	streams := s.place.IsStdout() && !s.cmd.Bool("json")
	whole := track.Stream(s.cmd.Writer, total == 1)
	if !streams {
		if whole, err = track.New(); err != nil {
			return err
		}
		defer whole.Close()
	}
	if err = s.perform(ctx, requests, total, whole.Add); err == nil {
		err = ended()
	}
	if err != nil || s.cmd.Bool("dry-run") {
		whole.Abandon()
		return err
	}
	tool.SetData(ctx, "seconds", math.Round(100*whole.Length())/100)
	if streams {
		return whole.Finish()
	}
	return s.save(ctx, whole, "")
}

func (s *speech) save(ctx context.Context, whole *track.Track, name string) error {
	if err := whole.Finish(); err != nil {
		return err
	}
	return whole.With(func(content []byte) (unconverted error) {
		if s.extension != "" {
			if encoded, err := track.Encode(ctx, content, s.extension); err == nil {
				content = encoded
			} else {
				unconverted = err
			}
		}
		return cmp.Or(s.place.Save(ctx, wire.Attachment{Data: content, Name: name}), unconverted)
	})
}

// end lets go of what was paid for, unless the next run will need it.
func (s *speech) end(err error) error {
	if err != nil {
		if count := s.recital.Paid.Count(); count > 0 && exit.Status(err) != exit.ClosedPipe {
			return fmt.Errorf("%w\nWhat was paid for is kept (parts: %d), and the same command will ask only for the rest", err, count)
		}
		return err
	}
	if s.recital.Paid.Clear(); s.player != nil {
		return s.player.Failure
	}
	return nil
}
