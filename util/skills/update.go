package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"kumi/lib/term"
	"kumi/util/skills/internal/shelf"
	"kumi/util/skills/internal/skill"
	"kumi/util/skills/internal/source"
)

func update(ctx context.Context, r *run) (err error) {
	r.store.FollowMoves = true
	var records []*shelf.Record
	if !r.cmd.Args().Present() {
		if records, err = r.store.Installed(); err != nil {
			return err
		} else if len(records) == 0 {
			term.Warn("kumi has installed nothing in %s", r.store.Folder.Path)
		}
	}
	for _, name := range unique(r.cmd.Args().Slice()) {
		path := r.locate(name)
		if record := shelf.ReadRecord(path); record != nil && filepath.Dir(path) == r.store.Folder.Path {
			records = append(records, record)
		} else if path != "" {
			r.failures = append(r.failures, fmt.Errorf("kumi did not install %s, so it knows no source for it; see skills install", path))
		}
	}
	// Each source is fetched once.
	bySource := func(a, b *shelf.Record) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Ref, b.Ref))
	}
	slices.SortStableFunc(records, bySource)
	for len(records) > 0 && ctx.Err() == nil {
		count := 1
		for count < len(records) && bySource(records[0], records[count]) == 0 {
			count++
		}
		r.updateFrom(ctx, records[:count])
		records = records[count:]
	}
	return nil
}

func (r *run) updateFrom(ctx context.Context, records []*shelf.Record) {
	opened, unopened := source.Open(ctx, source.Address{Location: records[0].Source, Ref: records[0].Ref, Path: "."}, r.settings.Offline)
	if unopened == nil {
		defer opened.Close()
	}
	defer r.batch.Finish() // so that the lock is not held while the next source is fetched
	for _, record := range records {
		offer, err := source.Offer{}, unopened
		if err == nil {
			offer, err = findAgain(ctx, opened, record)
		}
		if err == nil {
			r.put(ctx, opened, offer)
		} else {
			r.failures = append(r.failures, fmt.Errorf("%s is left as it is: %w", skill.Line(record.Name), err))
		}
	}
}

// findAgain looks where a skill was, and then for where it has moved.
func findAgain(ctx context.Context, opened *source.Source, record *shelf.Record) (source.Offer, error) {
	there, _ := opened.Find(ctx, record.Path, false)
	if len(there) > 0 && there[0].Path == record.Path && there[0].Fault != nil {
		return source.Offer{}, fmt.Errorf("in its source, %w", there[0].Fault)
	}
	if len(there) > 0 && there[0].Fault == nil && there[0].Name == record.Name {
		return there[0], nil
	}
	offers, err := opened.Find(ctx, ".", true)
	offers = slices.DeleteFunc(offers, func(offer source.Offer) bool { return offer.Fault != nil || offer.Name != record.Name })
	switch {
	case err != nil:
		return source.Offer{}, err
	case len(offers) == 0:
		return source.Offer{}, fmt.Errorf("%s no longer has a skill of that name; remove it, or install it from elsewhere", skill.Line(opened.Public()))
	case slices.ContainsFunc(offers, func(other source.Offer) bool { return other.Body != offers[0].Body }):
		return source.Offer{}, fmt.Errorf("it is gone from %q, and its source has several others of that name; install the one that you want", record.Path)
	}
	return offers[0], nil
}
