package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/skills/internal/shelf"
	"kumi/util/skills/internal/skill"
	"kumi/util/skills/internal/source"
)

const mostOffersShown = 50

func install(ctx context.Context, r *run) error {
	address, err := r.address(ctx)
	if err != nil {
		return err
	}
	wanted := r.cmd.StringSlice("skill")
	if address.Skill != "" {
		wanted = append(wanted, address.Skill)
	}
	if len(wanted) > 0 && r.cmd.Bool("all") {
		return tool.Usagef(r.cmd, "--all and a skill's name both say what to install")
	}
	opened, err := source.Open(ctx, address, r.settings.Offline)
	if err != nil {
		return err
	}
	defer opened.Close()
	offers, err := opened.Find(ctx, opened.Path, len(wanted) > 0)
	if err != nil {
		return err
	}
	if len(offers) == 0 {
		return fmt.Errorf("%s has no %s in %q or below; check the source", opened.Public(), skill.FileName, opened.Path)
	}
	if len(wanted) > 0 {
		offers, err = named(offers, unique(wanted))
	} else {
		offers, err = unnamed(offers, r.cmd.Bool("all"))
	}
	if err != nil {
		tool.SetData(ctx, "choices", namesOf(offers))
		return err
	}
	defer r.batch.Finish()
	taken := map[string]bool{}
	for _, offer := range offers {
		switch {
		case ctx.Err() != nil:
		case offer.Fault != nil:
			r.failures = append(r.failures, fmt.Errorf("cannot install %q of %s: %w", offer.Path, opened.Public(), offer.Fault))
		case !taken[offer.Name]:
			taken[offer.Name] = true
			r.put(ctx, opened, offer)
		}
	}
	return nil
}

func (r *run) address(ctx context.Context) (address source.Address, err error) {
	text := r.cmd.Args().First()
	if source.IsName(text) {
		address, err = catalogueOf(r.cmd, r.settings).Locate(ctx, text)
	} else {
		address, err = source.Parse(text)
	}
	if address.Ref = r.cmd.String("ref"); err == nil && address.Ref != "" && address.RefInPath {
		err = tool.Usagef(r.cmd, "--ref and the URL both name a ref")
	}
	if err == nil && address.IsFolder() && !filepath.IsAbs(text) && !strings.HasPrefix(text, ".") {
		term.Warn("taking %s for the folder of that name", text)
	}
	return address, err
}

// named returns the skills that were asked for. With an error, it returns those that there are.
func named(offers []source.Offer, wanted []string) (chosen []source.Offer, err error) {
	for _, name := range wanted {
		at := slices.IndexFunc(offers, func(offer source.Offer) bool { return offer.Fault == nil && offer.Name == skill.Slug(name) })
		if at < 0 {
			at = slices.IndexFunc(offers, func(offer source.Offer) bool { return offer.Is(name) })
		}
		if at < 0 {
			return offers, fmt.Errorf("the source has no skill %.80q; it has:%s", name, menu(offers))
		}
		chosen = append(chosen, offers[at])
		warnOfNamesakes(offers, offers[at])
	}
	return chosen, nil
}

// unnamed returns all of a source's skills, or its only one.
func unnamed(offers []source.Offer, all bool) (chosen []source.Offer, err error) {
	var sound []source.Offer
	for _, offer := range offers {
		switch {
		case offer.Fault != nil:
			chosen = append(chosen, offer)
		case offer.Internal && len(offers) > 1:
			term.Warn("leaving out %s, which its authors mark as internal; --skill %[1]s installs it", offer.Name)
		case !slices.ContainsFunc(sound, func(other source.Offer) bool { return other.Name == offer.Name }):
			sound = append(sound, offer)
		}
	}
	switch {
	case len(sound)+len(chosen) == 0:
		return offers, exit.Errorf(exit.Usage, "the source has only internal skills; choose with --skill NAME")
	case len(sound) > 1 && !all:
		return offers, exit.Errorf(exit.Usage, "the source has %d skills; choose with --skill NAME, or take --all:%s", len(sound), menu(append(sound, chosen...)))
	case len(sound) == 1 && !all:
		for _, broken := range chosen {
			term.Warn("skipping %q: %v", broken.Path, broken.Fault)
		}
		chosen = nil
	}
	for _, offer := range sound {
		warnOfNamesakes(offers, offer)
	}
	return append(sound, chosen...), nil
}

// warnOfNamesakes passes over plain copies, which repositories keep for each agent.
func warnOfNamesakes(offers []source.Offer, chosen source.Offer) {
	for _, other := range offers {
		if chosen.Fault == nil && other.Fault == nil && other.Name == chosen.Name && other.Body != chosen.Body {
			term.Warn("taking %s from %q; for the one in %q, give that path", chosen.Name, chosen.Path, other.Path)
		}
	}
}

func namesOf(offers []source.Offer) []string {
	names := []string{}
	for _, offer := range offers {
		if offer.Fault == nil {
			names = append(names, offer.Name)
		}
	}
	return unique(names)
}

func menu(offers []source.Offer) string {
	var lines strings.Builder
	for _, offer := range offers[:min(len(offers), mostOffersShown)] {
		if offer.Fault != nil {
			fmt.Fprintf(&lines, "\n  (%q is broken: %v)", offer.Path, offer.Fault)
		} else if short := fmt.Sprintf("%.72s", offer.Description); short != offer.Description {
			fmt.Fprintf(&lines, "\n  %-24s %s…", offer.Name, short)
		} else {
			fmt.Fprintf(&lines, "\n  %-24s %s", offer.Name, short)
		}
	}
	if len(offers) > mostOffersShown {
		fmt.Fprintf(&lines, "\n  and %d more, which --json names", len(offers)-mostOffersShown)
	}
	return lines.String()
}

func (r *run) put(ctx context.Context, opened *source.Source, offer source.Offer) {
	files, err := opened.Files(offer)
	if err != nil {
		r.failures = append(r.failures, fmt.Errorf("cannot %s %s: %w; mend it in a copy of the source, and install that", r.cmd.Name, offer.Name, err))
		return
	}
	record := shelf.Record{Name: offer.Name, Source: opened.Public(), Path: offer.Path, Ref: opened.Ref}
	r.batch.Put(ctx, record, files, func() string { return opened.Commit(ctx, offer, files) })
}
