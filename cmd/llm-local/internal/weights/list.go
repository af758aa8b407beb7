package weights

import (
	"os"
	"path/filepath"
	"slices"

	"kumi/cmd/llm-local/internal/gguf"
	"kumi/lib/dirs"
)

// Entry is a model that has a short name, or is in the cache.
type Entry struct {
	Name string `json:"name"`
	// Path and Size are set if it is downloaded.
	Path string `json:"path,omitzero"`
	Size int64  `json:"size,omitzero"`
	// Embeds is set for a model that makes vectors, and no answers.
	Embeds bool `json:"embeds,omitzero"`
}

// List returns the short names, then whatever else is in the cache.
func List() ([]Entry, error) {
	root, err := dirs.Cache("models")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, short := range shortNames {
		from, err := parseSource(short.source)
		if err != nil {
			return nil, err
		}
		entry := Describe(short.name, cached(filepath.Join(root, from.repo), from.quant))
		entry.Embeds = short.embeds
		entries = append(entries, entry)
	}
	for _, owner := range namesIn(root) {
		for _, repo := range namesIn(filepath.Join(root, owner)) {
			names := namesIn(filepath.Join(root, owner, repo))
			for _, name := range models(names) {
				path := filepath.Join(root, owner, repo, name)
				if !slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Path == path }) {
					entries = append(entries, Describe(owner+"/"+repo+":"+label(names, name), path))
				}
			}
		}
	}
	return entries, nil
}

// Describe returns the entry for the weights at path, which is "" if there are none.
func Describe(name, path string) Entry {
	entry := Entry{Name: name, Path: path}
	if path == "" {
		return entry
	}
	entry.Embeds, _ = gguf.Embeds(path) // one that cannot be read is listed all the same
	wanted, _ := stem(path)
	for _, sibling := range namesIn(filepath.Dir(path)) {
		sibling = filepath.Join(filepath.Dir(path), sibling)
		if model, _ := stem(sibling); model == wanted {
			if info, err := os.Stat(sibling); err == nil {
				entry.Size += info.Size()
			}
		}
	}
	return entry
}
