package index

import (
	"context"
	"encoding/hex"
	"slices"

	"kumi/lib/config"
	"kumi/lib/index/internal/chroma"
	"kumi/lib/index/internal/vector"
)

// share marks the passages that Chroma has already, as from another machine, and puts up to a batch of the others there.
func (ix *Index) share(ctx context.Context, h home, batch []waiting, persistent bool) error {
	var ids []string
	for _, w := range batch {
		ids = append(ids, hex.EncodeToString(w.key))
	}
	present, err := h.collection.Has(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return chromaOutage(err)
	}
	var missing []waiting
	var places []int
	for i, id := range ids {
		if !present[id] && len(missing) < batchSize && slices.Index(ids, id) == i {
			missing, places = append(missing, batch[i]), append(places, i)
		}
	}
	if len(missing) > 0 {
		if err := ix.embed(ctx, h, missing, persistent); err != nil {
			return err
		}
	}
	var added, folders []string
	var vectors []vector.Vector
	for i, place := range places {
		batch[place] = missing[i]
		if id := ids[place]; missing[i].done {
			present[id], batch[place].added = true, true
			added, folders, vectors = append(added, id), append(folders, id[2*contentBytes:]), append(vectors, missing[i].vector)
		}
	}
	for i, id := range ids {
		batch[i].done = present[id]
	}
	if len(added) == 0 {
		return nil
	}
	return chromaOutage(h.collection.Put(ctx, added, folders, vectors))
}

// forget deletes from Chroma the vectors of passages that are gone. They stay on record until it has done so.
func (ix *Index) forget(ctx, calls context.Context) error {
	if ix.chroma == nil {
		return nil
	}
	var ids []string
	err := ix.cache.use(ctx, func(s *store) (err error) {
		if err = s.exec("DELETE FROM forgotten WHERE key IN (SELECT key FROM passages)"); err == nil {
			ids, err = column[string](s, "SELECT lower(hex(key)) FROM forgotten")
		}
		return err
	})
	if err != nil || len(ids) == 0 {
		return err
	}
	if err := ix.chroma.Delete(calls, ids); err != nil {
		return chromaOutage(err)
	}
	return ix.cache.use(ctx, func(s *store) error {
		return s.change(func() error {
			// The count may now be lower through no other machine's doing, and a passage may have come back meanwhile.
			const query = `DELETE FROM forgotten WHERE key = unhex(?1); UPDATE state SET value = value - 1 WHERE name = 'seen';
				INSERT OR IGNORE INTO unembedded SELECT id FROM passages WHERE key = unhex(?1) AND id NOT IN (SELECT id FROM vectors)`
			for _, id := range ids {
				if err := s.exec(query, id); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// nearestShared asks Chroma for the cosines of the nearest passages, by key.
func nearestShared(ctx context.Context, h home, to vector.Vector, most int, folders []string) (map[string]float64, error) {
	if folders != nil && len(folders) == 0 {
		return nil, nil
	}
	var tags []string
	for _, folder := range folders {
		tags = append(tags, hex.EncodeToString(folderKey(folder)))
	}
	nearest, err := h.collection.Nearest(ctx, to, min(most, chroma.MostRecords), tags)
	return nearest, chromaOutage(err)
}

// ownOf returns the passages of this folder among Chroma's answers.
func ownOf(s *store, nearest map[string]float64, within scope) (matches []match, err error) {
	for key, similarity := range nearest {
		ids, err := column[int64](s, "SELECT id FROM passages WHERE key = unhex(?)", key)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if within.has(id) {
				matches = append(matches, match{id: id, similarity: similarity, near: true})
			}
		}
	}
	return matches, nil
}

// CheckChroma reports why the Chroma server of "memory" or "wiki" cannot be used.
func CheckChroma(ctx context.Context, settings *config.Settings, name string) error {
	return chroma.New(settings.Chroma(name), settings.Offline).Check(ctx)
}
