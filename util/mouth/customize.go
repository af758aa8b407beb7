package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
	"kumi/lib/wav"
	"kumi/util/mouth/internal/engine"
	"kumi/util/mouth/internal/track"
)

const mostClips = 100

func customize(ctx context.Context, cmd *cli.Command) error {
	var takes []*engine.Options
	names, styles := choices(cmd, "voice", "compare"), choices(cmd, "style", "variations")
	if count := len(names) * len(styles); count > mostClips {
		return tool.Usagef(cmd, "that is %d clips, over the limit of %d", count, mostClips)
	}
	for _, name := range names {
		for _, style := range styles {
			takes = append(takes, &engine.Options{Voice: name, Style: style})
		}
	}
	s, err := prepare(ctx, cmd, takes...)
	if err != nil {
		return err
	}
	if len(takes) > 1 && !s.place.TakesSeveral() {
		return tool.Usagef(cmd, "there will be %d clips, so -o must name a folder, such as clips/", len(takes))
	}
	text, err := textOf(ctx, cmd)
	if err != nil {
		return err
	}
	parts, err := s.parts(text)
	if err != nil {
		return err
	}
	return s.end(s.clips(ctx, parts, takes))
}

// choices returns the values of a flag, then those in another's lists, each once. With none, the one choice is the default.
func choices(cmd *cli.Command, single, listed string) (all []string) {
	for _, value := range slices.Concat(cmd.StringSlice(single), strings.Split(strings.Join(cmd.StringSlice(listed), ","), ",")) {
		if value = strings.TrimSpace(value); value != "" && !slices.Contains(all, value) {
			all = append(all, value)
		}
	}
	if all == nil {
		return []string{""}
	}
	return all
}

// clips saves each take as soon as its last part has come.
func (s *speech) clips(ctx context.Context, parts []string, takes []*engine.Options) error {
	var clip *track.Track
	made, count := []engine.Options{}, 0
	return s.perform(ctx, s.queued(parts, takes...), len(parts)*len(takes), func(sound wav.Sound) (err error) {
		if count%len(parts) == 0 {
			if clip, err = track.New(); err != nil {
				return err
			}
		}
		if count++; count%len(parts) != 0 {
			return clip.Add(sound)
		}
		defer clip.Close()
		take := takes[len(made)]
		if err = clip.Add(sound); err == nil {
			err = s.save(ctx, clip, fmt.Sprintf("%.24s %.24s", take.Voice, take.Style))
		}
		if err == nil {
			made = append(made, *take)
			tool.SetData(ctx, "clips", made)
		}
		return err
	})
}
